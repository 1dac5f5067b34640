// Answers the page's requests with Python, one at a time. messages.d.ts declares what goes each way.

import manifest from "./manifest.js";
import { startPython } from "./python.js";
import * as tables from "./tables.js";

const CANNOT_START =
  "The engine could not be loaded. Check the network and try again. If it fails again, update the browser.";
const STOPPED = `The engine stopped, probably for want of memory. ${manifest.useInstalledApp}`;

/** @type {RequestMessage[]} */
let waiting = [];
/** Ends the wait for a request. */
let wake = () => {};

/** @param {FromWorker} message @param {Transferable[]} transfer */
const post = (message, transfer = []) => postMessage(message, { transfer });

/** Lets the messages that came while Python ran be read, so that a dropped request is not begun. */
function readMessages() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}

/** Puts the tables that the query names, and those that they were edited from, in Python's store.
 * @param {Python} python @param {string} query @param {Map<string, TableRecord>} unsaved */
async function restoreTables(python, query, unsaved) {
  for (const id of python.tablesToRestore(query)) {
    const record = unsaved.get(id) ?? (await tables.load(id));
    if (!record) continue;
    python.restore(record);
    await restoreTables(python, record.parent ?? "", unsaved);
  }
}

/** @param {Python} python @param {RequestMessage} request @param {Map<string, TableRecord>} unsaved */
async function answer(python, { id, method, path, query, body, nonce = "" }, unsaved) {
  post({ type: "begun", id });
  await restoreTables(python, query, unsaved);
  let bytes;
  try {
    bytes = new Uint8Array(await new Response(body).arrayBuffer());
  } catch {
    return refuse(id, 400, "The file could not be read. If it has changed or moved, choose it again.");
  }
  const response = python.respond(method, path, query, bytes, nonce, (phase, fraction) =>
    post({ type: "progress", id, phase, fraction: fraction ?? null }),
  );
  // Before the page learns a table's id, so that ending the worker cannot lose it.
  const records = method === "POST" ? python.tablesToSave() : [];
  const saved = records.length === 0 || (await tables.save(records));
  const { status, mediaType, filename = null } = response;
  const content = response.body.buffer;
  post({ type: "response", id, status, mediaType, filename, body: content, unsaved: saved ? [] : records }, [
    content,
  ]);
}

/** @param {RequestMessage["id"]} id @param {number} status @param {string} detail */
function refuse(id, status, detail) {
  const body = new TextEncoder().encode(JSON.stringify({ detail, setting: null })).buffer;
  post({ type: "response", id, status, mediaType: "application/json", filename: null, body, unsaved: [] });
}

/** @param {TableRecord[]} records */
async function serve(records) {
  const unsaved = new Map(records.map((record) => [record.id, record]));
  let failure = CANNOT_START;
  try {
    const [python, persistent] = await Promise.all([
      startPython((fraction) => post({ type: "loading", fraction })),
      tables.canSave(),
    ]);
    post({ type: "ready", mostBytes: manifest.mostBytes, tooLarge: manifest.tooLarge, persistent });
    failure = STOPPED;
    for (;;) {
      await readMessages();
      const request = waiting.shift();
      if (request) await answer(python, request, unsaved);
      else if (!python.warmUp()) await new Promise((resolve) => (wake = () => resolve(null)));
    }
  } catch (error) {
    console.warn(error);
    post({ type: "crash", message: failure });
  }
}

addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data: message }) => {
  if (message.type === "start") serve(message.tables ?? []);
  else if (message.type === "drop") waiting = waiting.filter(({ id }) => id !== message.id);
  else if (sizeOf(message.body) > manifest.mostBytes) refuse(message.id, 413, manifest.tooLarge);
  else {
    waiting.push(message);
    wake();
  }
});

/** @param {RequestMessage["body"]} body */
const sizeOf = (body) => (body instanceof Blob ? body.size : (body?.byteLength ?? 0));
