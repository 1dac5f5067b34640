// One request to the server, with its progress.

/** The server understood and said no. The message is written for the user. */
export class ApiError extends Error {
  /** @param {string} message @param {number} [status] The HTTP status. From 500, the request itself may be sound. */
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }
}

export class Unreachable extends Error {
  message =
    "The server is not answering. What is on the screen stays, and the page will reconnect by itself.";
}

/** What a proxy answers for a server that is down. */
const GATEWAY_ERRORS = [502, 504];

/** @param {ReadableStream<Uint8Array<ArrayBuffer>>} body */
async function* lines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let line = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const [first, ...later] = chunk.value.split("\n");
    line += first;
    for (const start of later) {
      yield line;
      line = start;
    }
  }
  if (line) yield line;
}

/** Long work answers with lines of progress, then one with the outcome. @param {Response} response @param {Watch} watch */
async function outcome(response, watch) {
  if (GATEWAY_ERRORS.includes(response.status) || !response.body) throw new Unreachable();
  const type = response.headers.get("content-type") ?? "";
  if (!type.includes("json")) return { detail: `The server answered with error ${response.status}.` };
  if (!type.includes("ndjson")) return response.ok ? { reply: await response.json() } : response.json();
  for await (const line of lines(response.body)) {
    const message = JSON.parse(line);
    if (!("phase" in message)) return message;
    watch.onProgress?.(message);
  }
  throw new Unreachable();
}

/**
 * The JSON reply at `url`. Rejects with a ApiError, with Unreachable, or with the signal's reason.
 * @param {string} url @param {Watch} [watch] @param {RequestInit} [init] @returns {Promise<any>}
 */
export async function request(url, watch = {}, init = {}) {
  const headers = { Accept: "application/x-ndjson, application/json", ...init.headers };
  const answer = await fetch(url, { ...init, headers, signal: watch.signal })
    .then(async (response) => ({ status: response.status, ...(await outcome(response, watch)) }))
    .catch(() => {
      watch.signal?.throwIfAborted();
      throw new Unreachable();
    });
  if ("reply" in answer) return answer.reply;
  throw new ApiError(answer.detail, answer.status);
}
