// Keeps this build on the device, for app/site/service-worker.js to answer from.
// A page names only its own build's assets. They are kept before the pages, so an older build stays whole until then.

import { addressOf, fetchAsset, site } from "treestep/core/site/assets";

/** As in the service worker. */
const CACHE = `treestep ${addressOf("")}`;
const MANIFEST = "manifest.webmanifest";
const AT_ONCE = 4;
/** Each open page holds its build's lock, so that no newer page removes the assets that it may yet need. */
const OPEN_BUILD = `${CACHE} ${site.listing}`;

navigator.locks?.request(OPEN_BUILD, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});

/** @param {Cache} cache */
const keptIn = async (cache) => new Set((await cache.keys()).map(({ url }) => url));

/** @param {Cache} cache @param {string[]} addresses */
async function keepAssets(cache, addresses) {
  const kept = await keptIn(cache);
  const missing = addresses.filter((address) => !kept.has(address)).values();
  const keepNext = async () => {
    for (const address of missing) await cache.add(new Request(address, { priority: "low" }));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, keepNext));
}

/** @param {Response | undefined} page */
const isOfThisBuild = async (page) => Boolean((await page?.clone().text())?.includes(site.listing));

/** The pages and the manifest, if the host's are all of this build. @param {Cache} cache @param {string[]} paths */
async function keepPages(cache, paths) {
  const kept = await Promise.all(
    paths.map(async (path) => isOfThisBuild(await cache.match(addressOf(path)))),
  );
  if (kept.every(Boolean)) return;
  const all = [MANIFEST, ...paths];
  const responses = await Promise.all(all.map((path) => fetchAsset(path, { cache: "no-cache" })));
  const current = await Promise.all(responses.slice(1).map(isOfThisBuild));
  if (!current.every(Boolean)) throw new Error("The host has another build.");
  // A browser will not open a page from a response that was redirected.
  const plain = (/** @type {Response} */ response) => new Response(response.body, response);
  await Promise.all(all.map((path, at) => cache.put(addressOf(path), plain(responses[at]))));
}

/** @param {Cache} cache @param {string[]} paths This build's. */
async function removeOtherBuilds(cache, paths) {
  const { held = [] } = await navigator.locks.query();
  if (held.some(({ name }) => name?.startsWith(`${CACHE} `) && name !== OPEN_BUILD)) return;
  const wanted = new Set(paths.map(addressOf));
  for (const address of await keptIn(cache)) if (!wanted.has(address)) await cache.delete(address);
}

/** @param {boolean} frugal */
async function keep(frugal) {
  await navigator.serviceWorker.register(addressOf("service-worker.js"));
  await navigator.serviceWorker.ready;
  const cache = await caches.open(CACHE);
  await keepAssets(cache, [addressOf(site.listing)]);
  /** @type {SiteListing} */
  const { assets, pages } = await (await fetchAsset(site.listing)).json();
  const addresses = assets.map(addressOf);
  if (frugal) {
    const used = performance.getEntriesByType("resource").map(({ name }) => name);
    await keepAssets(
      cache,
      addresses.filter((address) => used.includes(address)),
    );
    // Part of this build must not take the place of the whole of another.
    if (!(await cache.match(addressOf("")))) await keepPages(cache, pages);
    return "partly";
  }
  await keepAssets(cache, addresses);
  await keepPages(cache, pages);
  await removeOtherBuilds(cache, [...assets, ...pages, MANIFEST, site.listing]);
  return "wholly";
}

/**
 * How much of the site is on the device. Storage may be denied or full, or the network may go: the next visit goes on.
 * @param {boolean} frugal Keep only the pages, and what has been fetched already.
 */
export const keepForOffline = (frugal) => keep(frugal).catch(() => "no");
