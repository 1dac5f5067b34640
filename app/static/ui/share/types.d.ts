/** `POST api/pack`. */
interface Packing {
  /** For each link, the table and the settings that replace its reading settings. Null if it stays as it is. */
  links: ({ table: string; settings: Link["settings"] } | null)[];
  /** The packed text, by the name that the links use. */
  tables: Record<string, string>;
  names: string[];
  /** The tables that no link can carry. */
  files: { id: string; name: string; edited: boolean; too_large: boolean }[];
  set_aside: string[];
  former_draw: boolean;
}
