// Fetches the runtime's files. They come gzipped, since a static host may compress nothing.

import manifest from "./manifest.js";

/** @param {string} name */
const urlOf = (name) => new URL(`../${manifest.files[name]}`, import.meta.url);

/** @param {string} name @param {(bytes: number) => void} onBytes @returns {Promise<ReadableStream>} */
export async function download(name, onBytes) {
  const response = await fetch(urlOf(name));
  if (!response.ok || !response.body) throw new Error(`${response.url}: error ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, next) {
      onBytes(chunk.length);
      next.enqueue(chunk);
    },
  });
  return response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
}

/** Still gzipped, or empty. It blocks, since Python asks in the middle of an import. @param {string} name */
export function downloadNow(name) {
  const request = new XMLHttpRequest();
  request.open("GET", urlOf(name), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return new Uint8Array();
  }
  return new Uint8Array(request.status === 200 ? request.response : 0);
}

/** Writes a pack's files. packs.py describes the format. @param {any} FS Emscripten's. @param {Uint8Array} pack */
export function unpack(FS, pack) {
  let at = pack.indexOf(0x0a) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(pack.subarray(0, at)))) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, pack.subarray(at, at + size), { canOwn: true });
    at += size;
  }
}
