// How a mark looks, and the help that goes with it: a hint first, and the answer only on request.

import { html, nothing } from "lit-html";
import { capital } from "treestep/core/format";
import { maths } from "treestep/ui/maths";

/** Each status's sign, its name, and its badge. @type {Record<Mark["status"], [string, string, string]>} */
export const STATUSES = {
  right: ["✓", "Right", "good"],
  follows: ["↳", "Follows from your figures", "accent"],
  rough: ["≈", "Too few digits", "warn"],
  wrong: ["✗", "Not right", "bad"],
  unreadable: ["?", "Not a number", "warn"],
};

/**
 * @param {string} where
 * @param {Mark | null} mark Null for a hint that was asked for.
 * @param {string} text
 * @param {{ answer: string, tex?: string | null }} [solution]
 */
export function remark(where, mark, text, solution) {
  const [, name, tone] = mark ? STATUSES[mark.status] : ["", "Hint", ""];
  return html`<li>
    <p><b dir="auto">${where}</b> <span class="badge ${tone}">${mark?.slip ? capital(mark.slip) : name}</span></p>
    ${text ? html`<p>${text}</p>` : nothing}
    ${solution && mark?.status !== "right" ? answer(solution) : nothing}
  </li>`;
}

/** @param {{ answer: string, tex?: string | null }} solution */
const answer = ({ answer, tex }) =>
  html`<details><summary>Show the answer</summary>
    ${tex ? html`<div class="sideways" tabindex="0" role="group" aria-label="Working">${maths(tex)}</div>` : html`<p><b dir="auto">${answer}</b></p>`}
  </details>`;
