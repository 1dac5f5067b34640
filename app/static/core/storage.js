// What this browser stores, such as its recent tables. The server never lists tables.

/** @typedef {{ table: string, name: string, rows: number, settings: Corrections }} Recent */

const RECENT = "treestep.recent";
const RECENT_KEPT = 5;

/** A page inside another site's frame may be denied storage. Then it remembers until it is closed. @type {Map<string, any[]>} */
const unsaved = new Map();

/** @param {string} key @returns {any[]} */
export function load(key) {
  try {
    return unsaved.get(key) ?? [...JSON.parse(localStorage.getItem(key) ?? "[]")];
  } catch {
    return [];
  }
}

/** @param {string} key @param {unknown[]} items */
export function save(key, items) {
  try {
    localStorage.setItem(key, JSON.stringify(items));
  } catch {
    unsaved.set(key, items);
  }
}

/** Newest first. @returns {Recent[]} */
export const recentTables = () => load(RECENT);

/** @param {Recent} recent @param {string} [replaced] A table whose place it takes. */
export function rememberTable(recent, replaced) {
  const others = recentTables().filter(({ table }) => table !== recent.table && table !== replaced);
  save(RECENT, [recent, ...others].slice(0, RECENT_KEPT));
}

export const forgetTables = () => save(RECENT, []);
