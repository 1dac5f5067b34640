// The worker that runs Python: starting it, sending it requests, and ending it to cancel one.

import { addressOf, site } from "treestep/core/site/assets";

/** A new worker takes seconds to start, so a cancelled request gets this long to end by itself. */
const GRACE_MS = 1000;
const NOT_STARTED = "Python could not start in this browser. Reload the page, or try a newer browser.";
/** @type {Progress} */
const WORKING = { phase: "Working", fraction: null };

/** @typedef {{ method: string, path: string, query: string, body?: Blob }} EngineRequest */
/** @typedef {{ status: number, mediaType: string, filename: string | null, body: ArrayBuffer }} EngineReply */
/** @typedef {{ request: EngineRequest, onProgress: (progress: Progress) => void, resolve: (reply: EngineReply) => void, reject: (error: Error) => void }} Job */

/** The worker could not load, or Python died in it. The message is written for the user. */
export class EngineCrash extends Error {
  wasReady = loading === null;
}

/** @type {Worker | null} */
let worker = null;
/** How far it has loaded, or null once it is ready. @type {Progress | null} */
let loading = null;
/** @type {PromiseWithResolvers<void>} */
let started;
/** @type {Map<number, Job>} */
const jobs = new Map();
/** Tables that the browser would not store. Each new worker is given them. @type {unknown[]} */
const unsaved = [];
let [lastId, running, grace] = [0, 0, 0];

/** @param {number} fraction Of the download. */
function setLoading(fraction) {
  loading =
    fraction < 1 ? { phase: "Loading Python", fraction } : { phase: "Starting Python", fraction: null };
  for (const job of jobs.values()) job.onProgress(loading);
}

function stop() {
  worker?.terminate();
  clearTimeout(grace);
  [worker, running] = [null, 0];
  started.resolve();
}

/** @param {string} message */
function crash(message) {
  stop();
  for (const job of jobs.values()) job.reject(new EngineCrash(message));
  jobs.clear();
}

/** Nothing can interrupt Python but the end of its worker. */
function endAbandonedWork() {
  if (!running || jobs.has(running)) return;
  clearTimeout(grace);
  grace = setTimeout(() => {
    stop();
    void startEngine();
  }, GRACE_MS);
}

/** @type {Record<string, (message: any) => void>} */
const ON_MESSAGE = {
  loading: ({ fraction }) => setLoading(fraction),
  ready() {
    loading = null;
    performance.measure("engine", "engine-start");
    started.resolve();
    for (const job of jobs.values()) job.onProgress(WORKING);
  },
  begun({ id }) {
    running = id;
    endAbandonedWork();
  },
  progress: ({ id, phase, fraction }) => jobs.get(id)?.onProgress({ phase, fraction }),
  response(reply) {
    if (reply.id === running) {
      clearTimeout(grace);
      running = 0;
    }
    unsaved.push(...reply.unsaved);
    jobs.get(reply.id)?.resolve(reply);
    jobs.delete(reply.id);
  },
  crash: ({ message }) => crash(message),
};

/** Starts it, unless it has been started. Resolves when it is ready or has failed. */
export function startEngine() {
  if (worker) return started.promise;
  performance.mark("engine-start");
  started = Promise.withResolvers();
  const mine = new Worker(addressOf(site.worker), { type: "module" });
  worker = mine;
  mine.addEventListener("message", ({ data }) => mine === worker && ON_MESSAGE[data.type](data));
  mine.addEventListener("error", () => mine === worker && crash(NOT_STARTED));
  mine.postMessage({ type: "start", tables: unsaved });
  setLoading(0);
  for (const [id, { request }] of jobs) mine.postMessage({ type: "request", id, ...request });
  return started.promise;
}

/**
 * Rejects with an EngineCrash, or with the signal's reason.
 * @param {EngineRequest} request @param {AbortSignal} signal @param {Job["onProgress"]} onProgress
 * @returns {Promise<EngineReply>}
 */
export function askEngine(request, signal, onProgress) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    void startEngine();
    const id = ++lastId;
    jobs.set(id, { request, onProgress, resolve, reject });
    worker?.postMessage({ type: "request", id, ...request });
    onProgress(loading ?? WORKING);
    signal.addEventListener("abort", () => {
      if (!jobs.delete(id)) return;
      reject(signal.reason);
      worker?.postMessage({ type: "drop", id });
      if (id === running) endAbandonedWork();
    });
  });
}
