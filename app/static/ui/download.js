// Hands a file to the browser to save.

import { ApiError, Unreachable } from "treestep/core/request";

const PATIENCE_MS = 300;
/** A browser may go on reading the file until the user has chosen where to keep it. */
const KEPT_MS = 60_000;

/** @param {Blob} blob @param {string} name */
export function saveBlob(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/** @param {string} url @param {Watch} watch */
async function download(url, { signal }) {
  const fail = () => {
    throw new Unreachable();
  };
  const response = await fetch(url, { signal }).catch(fail);
  if (!response.ok) throw new ApiError((await response.json().catch(fail)).detail);
  const name = response.headers.get("content-disposition")?.split("UTF-8''")[1] ?? "";
  saveBlob(await response.blob().catch(fail), decodeURIComponent(name));
  return true;
}

/**
 * Save a route's file. A plain link would save a refusal as if it were the file; this says it instead.
 * @param {Explorer} explorer @param {string} url @returns {Promise<boolean | undefined>} Whether it was saved.
 */
export function saveFile({ act }, url) {
  return act.attempt((watch) => {
    const slow = setTimeout(
      () => watch.onProgress?.({ phase: "Writing the file", fraction: null }),
      PATIENCE_MS,
    );
    return download(url, watch).finally(() => clearTimeout(slow));
  });
}
