// The replies that the step on show waits for, and those that coming steps will want.
// Only a few are fetched at a time, so that a sweep of the scrubber leaves no queue of stale requests.

import { treeQuery } from "treestep/core/link";
import { replyKey } from "treestep/core/source";

const AT_ONCE = 4;

/** @typedef {{ link: Link, name: string, params?: Params }} Wish */

/**
 * @param {Source} source
 * @param {{ onArrival: (needed: boolean) => void, onFailure: (error: Error) => void }} listeners
 */
export function createReplies(source, { onArrival, onFailure }) {
  /** @type {Map<string, Wish>} */
  const needed = new Map();
  /** @type {Map<string, Wish>} */
  const ahead = new Map();
  const flying = new Set();
  const failed = new Set();

  /** @param {string} key @param {Wish} wish */
  async function fetchOne(key, { link, name, params }) {
    flying.add(key);
    try {
      await source.get(link, name, params);
    } catch (error) {
      // One that was only asked for ahead gets another try when it is needed.
      if (needed.has(key)) {
        failed.add(key);
        onFailure(/** @type {Error} */ (error));
      }
    }
    flying.delete(key);
    ahead.delete(key);
    onArrival(needed.delete(key));
    fetchMore();
  }

  function fetchMore() {
    for (const [key, wish] of [...needed, ...ahead]) {
      if (flying.size < AT_ONCE && !flying.has(key)) void fetchOne(key, wish);
    }
  }

  /** @param {Map<string, Wish>} list @returns {(link: Link, name: string, params?: Params) => any} */
  const askOn = (list) => (link, name, params) => {
    const reply = source.peek(link, name, params);
    if (reply !== undefined) return reply;
    const key = `${treeQuery(link)} ${replyKey(name, params)}`;
    if (failed.has(key)) return undefined;
    list.set(key, { link, name, params });
    fetchMore();
    return undefined;
  };

  return {
    need: askOn(needed),
    prefetch: askOn(ahead),
    waiting: () => needed.size > 0,
    /** The step has changed, or the server is back: views will ask again for what they still want. */
    forget() {
      needed.clear();
      ahead.clear();
      failed.clear();
    },
  };
}
