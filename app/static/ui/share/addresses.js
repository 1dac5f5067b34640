// The address that others open, which need not be the one in this tab.

import { config } from "treestep/core/config";
import { linkQuery } from "treestep/core/link";
import { load, save } from "treestep/core/storage";

const PICKED = "treestep.address";
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const ownRoot = () => new URL(config.root, location.href);

/** The addresses that others might use, the likeliest first. Off loopback, the tab's own address already works. */
export const addressChoices = () => (LOOPBACK.test(location.hostname) ? config.hosting.addresses : []);

/** Whether links lead to this computer alone. A static site does so while it is being tried out. */
export const isLocalOnly = () => (config.site ? LOOPBACK.test(location.hostname) : config.hosting.local);

/** @param {string} url */
export const pickAddress = (url) => save(PICKED, [url]);

/** A picked address is ignored once the computer no longer has it. */
function sharedRoot() {
  const [choices, [picked]] = [addressChoices(), load(PICKED)];
  return new URL((choices.find(({ url }) => url === picked) ?? choices[0])?.url ?? ownRoot());
}

/** @param {Link} [link] */
export const addressOf = (link) => `${sharedRoot()}${link ? `?${linkQuery(link)}` : ""}`;

/** Whether an address is this explorer's. On loopback, the port may have changed since it was copied. @param {URL} url */
export function isOwnAddress(url) {
  const earlierRun = url.protocol === "http:" && LOOPBACK.test(url.hostname) && url.pathname === "/";
  const roots = [ownRoot(), ...addressChoices().map((choice) => new URL(choice.url))];
  return earlierRun || roots.some(({ href }) => href === url.origin + url.pathname);
}
