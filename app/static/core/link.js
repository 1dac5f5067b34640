// A Link to and from a query string.

/** View keys that links spell plainly. Any other is written `view.KEY`, so that a mistyped setting is an error. */
const PLAIN_VIEW = new Set(["pace", "member", "panels", "tabs", "theme", "present", "guess", "fixed"]);
const VIEW_PREFIX = "view.";
/** Mail and course sites add these to links that pass through them. */
const TRACKING = /^(utm_\w+|fbclid|gclid|msclkid|mc_[ce]id)$/;
/** The view keys that still mean something on another table. */
const LASTING_VIEW = [
  "pace",
  "panels",
  "theme",
  "speed",
  "present",
  "size",
  "slide",
  "guess",
  "fixed",
  "heights",
  "upper",
  "lower",
];

/** @param {string} query @param {string} table The table of a query that names none. @returns {Link} */
export function parseLink(query, table) {
  /** @type {Link} */
  const link = { table, settings: {}, step: 1, view: {} };
  const params = new URLSearchParams(query);
  for (const [name, value] of params) {
    if (name === "table") link.table = value || table;
    else if (name === "step") link.step = Math.max(Number.parseInt(value, 10) || 1, 1);
    else if (PLAIN_VIEW.has(name)) link.view[name] = value;
    else if (name.startsWith(VIEW_PREFIX)) link.view[name.slice(VIEW_PREFIX.length)] = value;
    else if (!TRACKING.test(name)) link.settings[name] = params.getAll(name);
  }
  return link;
}

/** @param {Link} link */
function tableAndSettings({ table, settings }) {
  const params = new URLSearchParams({ table });
  for (const name of Object.keys(settings).sort()) {
    for (const value of settings[name]) params.append(name, value);
  }
  return params;
}

/** The query for the API. Two links with the same query show the same tree. @param {Link} link */
export function treeQuery(link) {
  const params = tableAndSettings(link);
  if (link.view.member) params.set("member", link.view.member);
  return params.toString();
}

/** The query of the page's address, without its `?`. @param {Link} link */
export function linkQuery(link) {
  const params = tableAndSettings(link);
  params.set("step", String(link.step));
  for (const [name, value] of Object.entries(link.view)) {
    params.set(PLAIN_VIEW.has(name) ? name : VIEW_PREFIX + name, value);
  }
  return params.toString().replace(/%2C|%3A/g, decodeURIComponent);
}

/**
 * `record` with `changes` made. An empty text or list unsets.
 * @template {string | string[]} T
 * @param {Record<string, T>} record @param {Record<string, T>} changes
 */
export const changed = (record, changes) =>
  Object.fromEntries(Object.entries({ ...record, ...changes }).filter(([, value]) => value.length > 0));

/** A split as `forced` writes it after the node: `best:Wind`, `2.5:Age` or `["Rain"]:Outlook`. @param {string} text */
export const parseSplit = (text) =>
  text.match(/^(?<how>\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\]|[^:]+):(?<column>.+)$/s)?.groups;

/**
 * The link without what the server refused: one choice by hand if the error quotes one, else the whole setting.
 * @param {Link} link @param {string} setting @param {string} message @returns {Link}
 */
export function withoutRefused(link, setting, message) {
  const values = link.settings[setting];
  const others = values.filter((value) => !message.includes(`forced=“${value}”`));
  const kept = others.length < values.length ? others : [];
  return { ...link, settings: changed(link.settings, { [setting]: kept }) };
}

/** @param {Link} link @returns {Link} */
export const withoutMember = (link) => ({ ...link, view: changed(link.view, { member: "", from: "" }) });

/** @param {Link} link @param {string} table @param {Link["settings"]} settings @returns {Link} */
export function withTable(link, table, settings = {}) {
  const view = Object.entries(link.view).filter(([name]) => LASTING_VIEW.includes(name));
  return { table, settings: changed({}, settings), step: 1, view: Object.fromEntries(view) };
}

/**
 * The next link to try after an error: without the setting at fault, else without any, else on another table.
 * @param {Link} link @param {{ setting: string | null, message: string }} error @param {string} [fallback]
 * @returns {Link | null}
 */
export function repairedLink(link, { setting, message }, fallback) {
  if (setting === "member" && link.view.member) return withoutMember(link);
  if (setting && Object.hasOwn(link.settings, setting)) return withoutRefused(link, setting, message);
  if (Object.keys(link.settings).length || link.view.member) return withTable(link, link.table);
  return fallback && fallback !== link.table ? withTable(link, fallback) : null;
}
