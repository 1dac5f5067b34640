// The server names settings as a link or a command does. The page says them as its menus do.

import { choiceByHand, LABELS, settingText } from "treestep/core/settings/labels";

/** The settings that are changed outside the settings menu. @type {Record<string, string>} */
const ELSEWHERE = {
  "task=classification": "the target to be read as classes",
  "task=regression": "the target to be read as a number",
};
/** Names that are also plain English are settings only where the sentence changes them. */
const CHANGED = /\b(?:set|lower|raise) $/i;
/** Quoted text is the user's own, and is passed over. */
const NAMED = /“[^”]*”|\b([a-z_]+)(?:=([\w+-]+(?:\.[\w+-]+)*))?/g;

/** @param {string} refusal */
export function inMenuWords(refusal) {
  const [, value, cause] = refusal.match(/^forced=“(.*)” cannot apply: (.*)$/s) ?? [];
  if (value) return `The choice of ${choiceByHand(value)} cannot apply: ${cause}`;
  return refusal.replace(NAMED, (whole, name, given, at) => {
    if (Object.hasOwn(ELSEWHERE, whole)) return ELSEWHERE[whole];
    if (!Object.hasOwn(LABELS, name)) return whole;
    if (given) return `“${settingText(name, [given])}”`;
    const isSetting = /_|holdout/.test(name) || at === 0 || CHANGED.test(refusal.slice(0, at));
    return isSetting ? `“${LABELS[name].label}”` : whole;
  });
}
