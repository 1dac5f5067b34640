// The replies that the step on show waits for, and those that coming steps will want.
// Only a few are fetched at a time, so that a sweep of the scrubber leaves no queue of stale requests.

import { treeQuery } from "treestep/core/link";
import { replyKey } from "treestep/core/source";

const AT_ONCE = 4;

/** @typedef {{ link: Link, name: string, params?: Params }} ReplyRequest */

/**
 * @param {Source} source
 * @param {{ onArrival: (needed: boolean) => void, onFailure: (error: Error) => void }} listeners
 */
export function createReplies(source, { onArrival, onFailure }) {
  /** @type {Map<string, ReplyRequest>} */
  const needed = new Map();
  /** @type {Map<string, ReplyRequest>} */
  const ahead = new Map();
  const inFlight = new Set();
  const failed = new Set();

  /** @param {string} key @param {ReplyRequest} wanted */
  async function fetchOne(key, { link, name, params }) {
    inFlight.add(key);
    try {
      await source.get(link, name, params);
    } catch (error) {
      // A failed prefetch is tried again when the reply is needed.
      if (needed.has(key)) {
        failed.add(key);
        onFailure(/** @type {Error} */ (error));
      }
    }
    inFlight.delete(key);
    ahead.delete(key);
    onArrival(needed.delete(key));
    fetchMore();
  }

  function fetchMore() {
    for (const [key, wanted] of [...needed, ...ahead]) {
      if (inFlight.size < AT_ONCE && !inFlight.has(key)) void fetchOne(key, wanted);
    }
  }

  /** @param {Map<string, ReplyRequest>} list @returns {(link: Link, name: string, params?: Params) => any} */
  const requestVia = (list) => (link, name, params) => {
    const reply = source.peek(link, name, params);
    if (reply !== undefined) return reply;
    const key = `${treeQuery(link)} ${replyKey(name, params)}`;
    if (failed.has(key)) return undefined;
    list.set(key, { link, name, params });
    fetchMore();
    return undefined;
  };

  return {
    need: requestVia(needed),
    prefetch: requestVia(ahead),
    waiting: () => needed.size > 0,
    /** The step has changed, or the server is back: views will ask again for what they still want. */
    forget() {
      needed.clear();
      ahead.clear();
      failed.clear();
    },
  };
}
