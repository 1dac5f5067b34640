// Starts Pyodide, and gives the functions of host.py.

import { download, downloadNow, unpack } from "./files.js";
import manifest from "./manifest.js";
import { loadPyodide } from "./pyodide.js";

/** Takes JavaScript's values and gives them back, so that no proxy is left to free. */
const BRIDGE = `
import zlib
from pyodide.ffi import to_js
from treestep.app.runtime.first_use import PackFinder

def connect(download, unpack):
    def install(name):
        try:
            unpack(to_js(zlib.decompress(download(name).to_bytes(), wbits=31)))
        except zlib.error:
            return False
        return True

    packs = PackFinder(install)
    from treestep.app.runtime import host

    def respond(method, path, query, body, nonce, on_progress):
        return to_js(host.respond(method, path, query, body.to_bytes(), nonce, on_progress, packs))

    return to_js({
        "respond": respond,
        "warmUp": host.warm_up,
        "tablesToRestore": lambda text: to_js(host.tables_to_restore(text)),
        "restore": lambda record: host.restore(record.to_py()),
        "tablesToSave": lambda: to_js(host.tables_to_save()),
    })

connect`;

/** Pyodide fetches its WebAssembly by a fixed name, so that one request is answered from here. @param {Promise<ReadableStream>} wasm */
function supplyWasm(wasm) {
  const ownFetch = globalThis.fetch;
  globalThis.fetch = async (url, init) => {
    if (!String(url).endsWith("pyodide.asm.wasm")) return ownFetch(url, init);
    globalThis.fetch = ownFetch;
    return new Response(await wasm, { headers: { "Content-Type": "application/wasm" } });
  };
}

/** Pyodide only logs a failure to compile, and then waits for ever. @returns {Promise<never>} */
function failureToCompile() {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (source, imports) => {
      WebAssembly.instantiateStreaming = instantiate;
      const instance = instantiate(source, imports);
      instance.catch(reject);
      return instance;
    };
  });
}

/** @param {Promise<ReadableStream>} source */
async function importModule(source) {
  const text = await new Response(await source).text();
  return import(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
}

/** @param {(fraction: number) => void} onLoading @returns {Promise<Python>} */
export async function startPython(onLoading) {
  let loaded = 0;
  const get = (/** @type {string} */ name) =>
    download(name, (bytes) => {
      loaded += bytes;
      onLoading(loaded / manifest.bytesAtStart);
    });
  const [emscripten, wasm] = [importModule(get("emscripten")), get("wasm")];
  const packs = Promise.all(
    manifest.packsAtStart.map(
      async (name) => new Uint8Array(await new Response(await get(name)).arrayBuffer()),
    ),
  );
  supplyWasm(wasm);
  const load = async () =>
    loadPyodide({
      indexURL: new URL(".", import.meta.url).href,
      createPyodideModule: (await emscripten).default,
      lockFileContents: manifest.lock,
      // The standard library is in the packs.
      stdLibURL: "data:,",
      env: manifest.environment,
      async fsInit(/** @type {any} */ FS) {
        for (const pack of await packs) unpack(FS, pack);
      },
    });
  const [pyodide] = await Promise.race([Promise.all([load(), wasm, packs]), failureToCompile()]);
  return pyodide.runPython(BRIDGE)(downloadNow, (/** @type {Uint8Array} */ pack) => unpack(pyodide.FS, pack));
}
