// What stands in the sentence's place while the rows run through: the score so far, and the run's controls.

import { html, nothing } from "lit-html";
import { amount, capital, count, plural } from "treestep/core/format";
import { PARTS, scoreName, scoreText } from "treestep/drawing/accuracy/stages";
import { tally } from "treestep/explorer/flow/trips";
import { icon } from "treestep/ui/icons";

/** @import { Run } from "treestep/explorer/flow/trips" */

/** R² swings wildly on fewer rows than this. */
const LEAST_FOR_R2 = 10;

/** @param {Scene} scene @param {Run} run @param {number} time @param {number} whole The server's score on all of the part's rows. */
function reading(scene, run, time, whole) {
  const { rows, wrong, score } = tally(scene, run, time);
  const done = time >= run.duration;
  const classes = scene.task === "classification";
  const known = Number.isFinite(score) && (classes || done || rows >= LEAST_FOR_R2);
  const shown = done && !run.sampled ? scoreText(scene, whole) : known ? scoreText(scene, score) : "…";
  const ran = plural(rows, `${PARTS[run.part]} row`);
  const mistakes = classes ? "wrong" : `off by more than ${amount(run.tolerance)}`;
  const all = `A sample. On all the ${PARTS[run.part]} rows, ${scoreName(scene)} is ${scoreText(scene, whole)}.`;
  return html`<b class="flow-score">${classes ? "" : "R² "}${shown}</b>
    <span>${classes ? html`<b>${count(rows - wrong)}</b> of ${ran} right` : html`on ${ran}`}${wrong ? html`, <b class="flow-wrong">${count(wrong)} ${mistakes}</b>` : nothing}.
      ${run.sampled ? html`<small>${all}</small>` : nothing}</span>`;
}

/**
 * @param {Scene} scene @param {Run} run @param {number} time @param {Map<number, number>} scores By part.
 * @param {{ start(part: number): void, finish(): void, close(): void }} commands
 */
export function scoreTemplate(scene, run, time, scores, { start, finish, close }) {
  const done = time >= run.duration;
  const choice = (/** @type {number} */ part) =>
    html`<button type="button" aria-pressed=${part === run.part} @click=${() => start(part)}>${capital(PARTS[part])}</button>`;
  return html`<p role="status" aria-busy=${!done}>${reading(scene, run, time, scores.get(run.part) ?? Number.NaN)}</p>
    ${scores.size > 1 ? html`<div class="segmented" role="group" aria-label="Rows to run">${[...scores.keys()].map(choice)}</div>` : nothing}
    <button type="button" class="flow-again" @click=${done ? () => start(run.part) : finish}>${done ? "Again" : "Skip"}</button>
    <button type="button" class="quiet" aria-label="Back to the summary" title="Back to the summary (Esc)" @click=${close}>${icon("close")}</button>`;
}
