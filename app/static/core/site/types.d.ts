/** Paths are from the site's root. */
interface SiteConfig {
  worker: string;
  /** The folder of the replies that were built ahead, by the query of their tree. */
  replies: Record<string, string>;
  /** A JSON file that lists this build. No other build has its name. */
  listing: string;
}

interface SiteListing {
  assets: string[];
  pages: string[];
}

interface Config {
  /** Only on a static site. */
  site?: SiteConfig;
  /** Why a file of more than `mostBytes` is refused. */
  tooLarge: string;
}
