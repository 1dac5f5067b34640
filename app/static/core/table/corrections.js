// How each choice in the preview changes the reading settings.

import { changed, parseSplit } from "treestep/core/link";
import { readingSettings } from "treestep/core/table/api";

/** What columns are called in another version of the table; null for one that it lacks. @typedef {Record<string, string | null>} NewNames */

/** The settings that decide which cells a file has. */
export const LAYOUT_SETTINGS = ["sheet", "header", "separator", "encoding"];
const ROLE_SETTINGS = ["target", "weight", "class_counts", "parts", "ignore"];
const TYPE_SETTINGS = ["numeric", "categorical"];

/** @param {Corrections} settings @param {string[]} names @param {string} column */
function without(settings, names, column) {
  const lists = names.map((name) => [name, (settings[name] ?? []).filter((other) => other !== column)]);
  return changed(settings, Object.fromEntries(lists));
}

/** @param {Corrections} settings @param {string} name @param {string} column */
const adding = (settings, name, column) => changed(settings, { [name]: [...(settings[name] ?? []), column] });

/** @param {Corrections} settings @param {string} column */
export const withTarget = (settings, column) =>
  changed(without(settings, ROLE_SETTINGS, column), { target: [column], class_counts: [], task: [] });

/** @param {Corrections} settings @param {InspectedColumn} column @param {InspectedColumn["type"]} type */
export function withType(settings, column, type) {
  const untyped = without(settings, TYPE_SETTINGS, column.name);
  return adding(changed(untyped, column.job === "target" ? { task: [] } : {}), type, column.name);
}

/** @param {Corrections} settings @param {Inspection} found @param {InspectedColumn} column @param {string} job */
export function withRole(settings, found, column, job) {
  const { name } = column;
  if (job === "target") return withTarget(settings, name);
  let freed = without(settings, ROLE_SETTINGS, name);
  if (freed.class_counts?.length === 1) freed = changed(freed, { class_counts: [] });
  // Another column's change must not move the target, which by default is the last usable column.
  if (column.job !== "target" && !settings.class_counts) freed = changed(freed, { target: [found.target] });
  if (job === "feature") return withType(freed, column, column.type);
  if (job === "ignored") return adding(freed, "ignore", name);
  freed = without(freed, TYPE_SETTINGS, name);
  if (job !== "class_counts")
    return changed(freed, { [job]: [name], ...(job === "weight" && { class_counts: [] }) });
  const counts = adding(changed(freed, { target: [], weight: [], task: [] }), job, name);
  return counts.class_counts.length > 1 ? counts : adding(counts, job, partner(found, column).name);
}

/** Counts come two or more at a time, so the nearest other column of numbers joins the first. @param {Inspection} found @param {InspectedColumn} column */
function partner({ columns }, column) {
  const distance = (/** @type {InspectedColumn} */ other) =>
    Math.abs(columns.indexOf(other) - columns.indexOf(column) - 0.1);
  return columns
    .filter((other) => other !== column && other.countable)
    .sort((a, b) => distance(a) - distance(b))[0];
}

/** A change of layout gives other columns, so the settings that name columns are dropped. @param {Corrections} settings @param {string} name @param {string} value */
export function withForm(settings, name, value) {
  const dropped = LAYOUT_SETTINGS.includes(name) ? [...ROLE_SETTINGS, ...TYPE_SETTINGS, "task"] : [];
  const unset = Object.fromEntries(dropped.map((other) => [other, []]));
  return changed(settings, { ...unset, [name]: value ? [value] : [] });
}

/** The link with its columns under their new names. @template {Pick<Link, "settings" | "view">} T @param {T} link @param {NewNames} names @returns {T} */
export function renamedLink(link, names) {
  const { settings, view } = link;
  const rename = (/** @type {string} */ name) => (Object.hasOwn(names, name) ? (names[name] ?? "") : name);
  /** @param {string} choice */
  function renameChoice(choice) {
    const split = parseSplit(choice.slice(choice.indexOf(":") + 1));
    if (!split || split.how === "leaf") return choice;
    return rename(split.column) && choice.slice(0, -split.column.length) + rename(split.column);
  }
  /** @type {(key: string, change: (value: string) => string) => [string, string[]]} */
  const entry = (key, change) => [key, (settings[key] ?? []).map(change).filter(Boolean)];
  const lists = [...ROLE_SETTINGS, ...TYPE_SETTINGS].map((key) => entry(key, rename));
  return {
    ...link,
    settings: changed(settings, Object.fromEntries([...lists, entry("forced", renameChoice)])),
    view: changed(view, { x: rename(view.x ?? ""), y: rename(view.y ?? "") }),
  };
}

/** Regrow the table on show with these in place of its reading settings. @param {Explorer} explorer @param {Corrections} settings */
export function changeReading({ state, act }, settings) {
  const before = readingSettings(state.link.settings);
  const changes = Object.keys({ ...before, ...settings })
    .filter((name) => JSON.stringify(before[name]) !== JSON.stringify(settings[name]))
    .map((name) => [name, settings[name] ?? []]);
  if (changes.length) void act.changeSettings(Object.fromEntries(changes), { step: 1 });
}
