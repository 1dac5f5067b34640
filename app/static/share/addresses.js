// The address that others open, which need not be the one in this tab.

import { config } from "treestep/config";
import { linkQuery } from "treestep/link";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const ownRoot = () => new URL(config.root, location.href);

/** A tab that is not on loopback has come by an address that works. */
const sharedRoot = () =>
  config.hosting.address && LOOPBACK.test(location.hostname) ? new URL(config.hosting.address) : ownRoot();

/** @param {Link} [link] */
export const addressOf = (link) => `${sharedRoot()}${link ? `?${linkQuery(link)}` : ""}`;

/** Whether an address is this explorer's. On loopback, the port may have changed since it was copied. @param {URL} url */
export function isOwnAddress(url) {
  const earlierRun = url.protocol === "http:" && LOOPBACK.test(url.hostname) && url.pathname === "/";
  return earlierRun || [ownRoot().href, sharedRoot().href].includes(url.origin + url.pathname);
}
