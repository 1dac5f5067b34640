// A static site's own files.

import { config } from "treestep/core/config";

/** These modules are used only where it is set. */
export const site = /** @type {SiteConfig} */ (config.site);

/** @param {string} path From the site's root. */
export const addressOf = (path) => new URL(config.root + path, location.href).href;

/** @param {string} path @param {RequestInit} [init] */
export async function fetchAsset(path, init) {
  const response = await fetch(addressOf(path), init);
  if (!response.ok) throw new Error(`${path} gave error ${response.status}.`);
  return response;
}

/** The text of a compressed asset. @param {string} path */
export async function unpackAsset(path) {
  const { body } = await fetchAsset(path);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).text();
}

/** Runs a compressed script. @param {string} path */
export async function importAsset(path) {
  const address = URL.createObjectURL(new Blob([await unpackAsset(path)], { type: "text/javascript" }));
  await import(address).finally(() => URL.revokeObjectURL(address));
}

/** Whether the host still has this build. Rejects if it cannot be reached. No cache answers a HEAD. */
export async function isCurrentBuild() {
  const { status } = await fetch(addressOf(site.listing), { method: "HEAD", cache: "no-store" });
  return status !== 404;
}
