// Answers from this device when the host cannot. It is the same in every build:
// pages/site/offline.js decides what is kept, and when one build takes another's place.

const { scope } = self.registration;
/** Several sites may share an origin, and with it the names of caches. */
const CACHE = `treestep ${scope}`;
/** How long a page waits for a poor connection before the kept one opens. */
const PATIENCE_MS = 3000;

/** An asset's address changes with its content, so a kept one is always right. */
async function asset(event) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(event.request.url);
  if (kept) return kept;
  const response = await fetch(event.request);
  // Some hosts answer with a page where a file is missing.
  const isFile = response.status === 200 && !response.headers.get("content-type")?.includes("html");
  if (isFile) event.waitUntil(cache.put(event.request.url, response.clone()).catch(() => {}));
  return response;
}

/** The kept page at an address, which may end in `/`, in `/index.html` or in neither. */
async function keptPage(address) {
  const cache = await caches.open(CACHE);
  const { origin, pathname, search } = new URL(address);
  const path = origin + pathname.replace(/\/index\.html$/, "/");
  if (await cache.match(`${path}/`)) return Response.redirect(`${path}/${search}`);
  return cache.match(path);
}

/** The host's page comes first, so that a new build shows at once. */
async function page({ request }) {
  const fresh = fetch(request, { cache: "no-cache" });
  const answered = fresh.catch(() => null);
  const kept = await keptPage(request.url);
  if (!kept) return fresh;
  const response = await Promise.race([answered, new Promise((wake) => setTimeout(wake, PATIENCE_MS))]);
  return response && response.status < 500 ? response : kept;
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const { method, mode, destination, url } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  if (url.startsWith(`${scope}assets/`)) event.respondWith(asset(event));
  else if (mode === "navigate" || destination === "manifest") event.respondWith(page(event));
});
