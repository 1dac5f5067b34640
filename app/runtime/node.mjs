// The other half of node.py.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, out] = process.argv.slice(2);
try {
  const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")).href);
  // Bytecode is a tenth smaller without the columns that tracebacks underline.
  const pyodide = await loadPyodide({ indexURL: folder, env: { PYTHONNODEBUGRANGES: "1" } });
  pyodide.unpackArchive(new Uint8Array(readFileSync(join(folder, "files.zip"))), "zip", { extractDir: "/" });
  pyodide.runPython(readFileSync(join(folder, "script.py"), "utf8"));
  writeFileSync(out, pyodide.FS.readFile("/tmp/out"));
} catch (error) {
  // Left to itself, Node would also print the line that threw, which is all of Pyodide.
  console.error(error.message);
  process.exitCode = 1;
}
