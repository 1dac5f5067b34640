// build.py writes manifest.js.

declare const manifest: {
  /** The file of each pack, of `wasm` and of `emscripten`. */
  files: Record<string, string>;
  packsAtStart: string[];
  bytesAtStart: number;
  /** Pyodide's lock file, with no packages. */
  lock: object;
  environment: Record<string, string>;
  mostBytes: number;
  tooLarge: string;
  useInstalledApp: string;
};
export default manifest;
