// Choosing the column to predict.

import { html, live, nothing } from "lit-html";
import { count } from "treestep/core/format";

const LABELS_SHOWN = 3;

/** @param {string[]} names @param {string} target @param {(name: string) => void} choose @param {string[]} [likely] These go on top. */
export function targetChoice(names, target, choose, likely = []) {
  /** @param {string[]} listed */
  const options = (listed) =>
    listed.map((name) => html`<option value=${name} .selected=${live(name === target)}>${name}</option>`);
  const others = names.filter((name) => !likely.includes(name));
  const grouped = html`<optgroup label="Likely">${options(likely)}</optgroup><optgroup label="Others">${options(others)}</optgroup>`;
  return html`<select @change=${(/** @type {any} */ event) => choose(event.target.value)}>
    ${names.includes(target) ? nothing : html`<option .selected=${live(true)} disabled>${target}</option>`}
    ${likely.length > 1 && others.length ? grouped : options(names)}
  </select>`;
}

/** A few of the column's values, to know it by. @param {InspectedColumn} column */
function sample({ type, histogram, distinct, dates }) {
  if (type === "numeric" && distinct > histogram.length) return dates ? "dates" : "numbers";
  const labels = histogram.slice(0, LABELS_SHOWN).map(({ label }) => label);
  const more = distinct - labels.length;
  return labels.join(", ") + (more > 0 ? ` and ${count(more)} more` : "");
}

/** @param {Inspection} found @param {string[]} likely @param {(name: string) => void} choose */
export function targetQuestion({ columns, target }, likely, choose) {
  const offered = likely.flatMap((name) => columns.filter((column) => column.name === name));
  const others = columns.map(({ name }) => name).filter((name) => !likely.includes(name));
  const other = others.includes(target);
  return html`<fieldset class="target-question">
    <legend>Which column do you want to predict?</legend>
    ${offered.map(
      (column) =>
        html`<button type="button" aria-pressed=${column.name === target} @click=${() => choose(column.name)}>
          <bdi class="clip">${column.name}</bdi><small class="clip">${sample(column)}</small>
        </button>`,
    )}
    ${others.length ? html`<label class=${other ? "chosen" : ""}>Another column ${targetChoice(others, other ? target : "choose…", choose)}</label>` : nothing}
  </fieldset>`;
}
