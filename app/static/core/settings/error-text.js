// The server's messages use the names of settings. This rewrites them with the menus' labels.

import { choiceByHand, LABELS, settingText } from "treestep/core/settings/labels";

/** The settings that are changed outside the settings menu. @type {Record<string, string>} */
const ELSEWHERE = {
  "task=classification": "the target to be read as classes",
  "task=regression": "the target to be read as a number",
};
/** A name that is also an English word, such as "trees", counts as a setting only after one of these verbs. */
const CHANGED = /\b(?:set|lower|raise) $/i;
/** Quoted text is the user's own, and is passed over. */
const NAMED = /“[^”]*”|\b([a-z_]+)(?:=([\w+-]+(?:\.[\w+-]+)*))?/g;

/** @param {string} message */
export function inMenuWords(message) {
  const [, value, cause] = message.match(/^forced=“(.*)” cannot apply: (.*)$/s) ?? [];
  if (value) return `The choice of ${choiceByHand(value)} cannot apply: ${cause}`;
  return message.replace(NAMED, (whole, name, given, at) => {
    if (Object.hasOwn(ELSEWHERE, whole)) return ELSEWHERE[whole];
    if (!Object.hasOwn(LABELS, name)) return whole;
    if (given) return `“${settingText(name, [given])}”`;
    const isSetting = /_|holdout/.test(name) || at === 0 || CHANGED.test(message.slice(0, at));
    return isSetting ? `“${LABELS[name].label}”` : whole;
  });
}
