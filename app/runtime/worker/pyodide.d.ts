// build.py copies pyodide.js from Pyodide's package.

export function loadPyodide(
  options: object,
): Promise<{ FS: object; runPython(code: string): CallableFunction }>;
