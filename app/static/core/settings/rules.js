// What else a change of settings undoes, so that it never ends in a meaningless combination.

import { config } from "treestep/core/config";
import { changed } from "treestep/core/link";

/** What a preset is made of. Choosing one returns these to its own values, and C4.5 allows no others. */
export const PRESET_RULES = ["criterion", "log_base", "branches", "thresholds", "zero_gain"];

/** These decide only where growing stops and what follows it, so a choice made by hand still names the same node. */
const KEEPS_PATHS = new Set([
  ...["forced", "max_depth", "min_samples_split", "min_gain", "max_leaves", "zero_gain", "order", "log_base"],
  ...["prune", "alpha", "confidence", "leaf_penalty", "test_table"],
]);

/** Whether these suit a table is known only once it is read. */
const MAY_YIELD = [
  "forced",
  "algorithm",
  "criterion",
  "prune",
  "ensemble",
  ...Object.keys(config.appliesWith),
];

/**
 * The settings that a change gives another value. One that the link leaves out has its value in force.
 * @param {Link["settings"]} settings @param {Link["settings"]} changes @param {Scene["settings"]} inForce
 */
const altered = (settings, changes, inForce) =>
  Object.keys(changes).filter((name) => {
    const unset = changes[name].length ? (inForce[name] ?? "none") : "";
    return String(changes[name]) !== String(settings[name] ?? unset);
  });

/**
 * The settings after a change.
 * @param {Link["settings"]} settings @param {Link["settings"]} changes @param {Scene["settings"]} inForce
 */
export function settle(settings, changes, inForce) {
  const names = altered(settings, changes, inForce);
  if (!names.length) return settings;
  const next = changed(settings, changes);
  const drop = (/** @type {string} */ name) => name in changes || delete next[name];
  const preset = names.includes("algorithm");
  if (preset) PRESET_RULES.forEach(drop);
  if (names.includes("ensemble")) drop("learning_rate");
  if (names.includes("ensemble") && [next.ensemble?.[0], inForce.ensemble].includes("gradient")) {
    ["criterion", "log_base"].forEach(drop);
    if (next.algorithm?.[0] === "c45") drop("algorithm");
  }
  if (next.max_leaves && next.max_leaves[0] !== "none") drop("order");
  if (names.some((name) => !KEEPS_PATHS.has(name))) drop("forced");
  for (const [name, [other, values]] of Object.entries(config.appliesWith)) {
    const reset = names.includes(other) || (preset && other !== "ensemble");
    const value = next[other]?.[0] ?? (reset ? "none" : String(inForce[other]));
    if (!values.includes(value)) drop(name);
  }
  return next;
}

/** The older setting that a refusal blames, if it can give way to the change. @param {string} refusal @param {Link["settings"]} settings @param {Link["settings"]} changes */
export function blamed(refusal, settings, changes) {
  const [first] = refusal.split(/\W/);
  return MAY_YIELD.includes(first) && first in settings && !(first in changes) ? first : null;
}
