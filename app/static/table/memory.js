// What this browser remembers of its own tables. The server lists nothing.

/** @typedef {{ table: string, name: string, rows: number, settings: Corrections }} Recent */

const RECENT = "treestep.recent";
const PARENTS = "treestep.parents";
const RECENT_KEPT = 5;
const PARENTS_KEPT = 300;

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

/** @param {Recent} recent */
export function rememberTable(recent) {
  const others = recentTables().filter(
    ({ table, name }) => table !== recent.table && !(parentOf(table) && name === recent.name),
  );
  save(RECENT, [recent, ...others].slice(0, RECENT_KEPT));
}

export const forgetTables = () => save(RECENT, []);

/** The table that an edit made in this browser started from. @param {string} table @returns {string | undefined} */
export const parentOf = (table) => new Map(load(PARENTS)).get(table);

/** @param {string} table @param {string} parent */
export const rememberParent = (table, parent) =>
  save(PARENTS, [[table, parent], ...load(PARENTS)].slice(0, PARENTS_KEPT));
