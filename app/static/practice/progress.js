// What the student has done, kept in this browser and nowhere else.

import { html } from "lit-html";
import { count } from "treestep/format";
import { icon } from "treestep/icons";
import { createMenu } from "treestep/menu";
import { load, save } from "treestep/table/memory";

/** @typedef {keyof typeof DEEDS} Deed */

const RESULTS = "treestep.practice.results";
const DRAFTS = "treestep.practice.drafts";
const RESULTS_KEPT = 2000;
const DRAFTS_KEPT = 60;
const DEEDS = {
  lesson: "Lessons finished",
  answer: "Lesson questions answered",
  guess: "Guesses right first time",
  build: "Trees built",
  check: "Splits worked out",
  exercise: "Exercises solved",
};

export const changes = new EventTarget();

/** @returns {[deed: Deed, subject: string, right: boolean][]} */
const results = () => load(RESULTS);

/** Undefined if it has not been tried. @param {Deed} deed @param {string} subject */
export const resultOf = (deed, subject) => results().find(([a, b]) => a === deed && b === subject)?.[2];

/** Only the first result for a subject counts. @param {Deed} deed @param {string} subject */
export function record(deed, subject, right = true) {
  if (resultOf(deed, subject) !== undefined) return;
  save(RESULTS, [...results(), [deed, subject, right]].slice(-RESULTS_KEPT));
  changes.dispatchEvent(new Event("change"));
}

/** @returns {[subject: string, typed: Record<string, string>][]} */
const drafts = () => load(DRAFTS);

/** What was typed into a worksheet or an exercise. @param {string} subject */
export const draftOf = (subject) => drafts().find(([other]) => other === subject)?.[1] ?? {};

/** @param {string} subject @param {Record<string, string>} typed */
export const keepDraft = (subject, typed) =>
  save(DRAFTS, [...drafts().filter(([other]) => other !== subject), [subject, typed]].slice(-DRAFTS_KEPT));

function clear() {
  save(RESULTS, []);
  save(DRAFTS, []);
  changes.dispatchEvent(new Event("change"));
}

/** @param {string} deed @param {string} title */
function line(deed, title) {
  const own = results().filter(([other]) => other === deed);
  const right = count(own.filter(([, , won]) => won).length);
  return html`<dt>${title}</dt><dd class="number">${deed === "guess" && own.length ? `${right} of ${count(own.length)}` : right}</dd>`;
}

/** @param {HTMLElement} host */
export function mountProgress(host) {
  const menu = createMenu(host, { name: "Your progress", quiet: true });
  const draw = () =>
    menu.draw(
      html`${icon("check")} <span class="word">Progress</span>`,
      html`<dl class="tallies">${Object.entries(DEEDS).map(([deed, title]) => line(deed, title))}</dl>
        <hr />
        <button type="button" class="menu-item" @click=${clear}>Clear my progress<small>It is kept only in this browser</small></button>`,
    );
  changes.addEventListener("change", draw);
  draw();
}
