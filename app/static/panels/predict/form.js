// The controls that make up the row to predict.

import { guard, html, live, ref } from "lit-html";
import { prediction } from "treestep/core/format";
import { cellsOf } from "treestep/core/predicted-row";
import { DAY } from "treestep/drawing/axes";

/** @import { Values } from "treestep/core/predicted-row" */

/** The row picker lists this many rows, plus one that was picked in the feature space. */
const MOST_ROWS_LISTED = 500;
const HELD_OUT = ["", " (validation)", " (test)", " (out of bag)"];

/** @param {Scene} scene @param {number} point @param {Values} values */
export const isPoint = (scene, point, values) =>
  values.every((value, column) => scene.points.values[column][point] === value);

/** Some columns of a row, as the server takes them. @param {Scene} scene @param {number[]} columns @param {Values} values */
export const rowOf = (scene, columns, values) => JSON.stringify(cellsOf(scene, values, columns));

/** @param {string[]} categories @param {number | null} value @param {(value: number | null) => void} set */
function categoryInput(categories, value, set) {
  /** @param {{ target: HTMLSelectElement }} event */
  const change = ({ target }) => set(target.selectedIndex ? target.selectedIndex - 1 : null);
  const labels = ["(missing)", ...categories, "(an unseen value)"];
  return html`<select @change=${change}>
    ${labels.map((label, at) => html`<option .selected=${live(at === (value ?? -1) + 1)}>${label}</option>`)}</select>`;
}

/** @param {Feature} feature @param {number | null} value @param {(value: number | null) => void} set @param {boolean} timed */
function numberInput({ dates }, value, set, timed) {
  const scale = dates ? DAY : 1;
  /** @param {{ target: HTMLInputElement }} event */
  const input = ({ target }) =>
    set(Number.isFinite(target.valueAsNumber) ? target.valueAsNumber / scale : null);
  const number = value === null ? Number.NaN : dates ? Math.round(value * scale) : value;
  const type = dates ? (timed ? "datetime-local" : "date") : "number";
  // Set only where it differs, or half-typed text such as "1." would be rewritten.
  const show = (/** @type {Element | undefined} */ element) => {
    if (element instanceof HTMLInputElement && !Object.is(element.valueAsNumber, number))
      element.valueAsNumber = number;
  };
  return html`<input type=${type} step="any" placeholder="missing" @input=${input} ${ref(show)} />`;
}

/** @param {Scene} scene @param {number[]} columns @param {Values} values @param {(values: Values) => void} set */
export function fields(scene, columns, values, set) {
  return columns.map((column) => {
    const feature = scene.features[column];
    const setOne = (/** @type {number | null} */ value) => set(values.with(column, value));
    const timed = feature.dates && scene.points.values[column].some((days) => (days ?? 0) % 1 !== 0);
    const input = feature.categories
      ? categoryInput(feature.categories, values[column], setOne)
      : numberInput(feature, values[column], setOne, timed);
    return html`<label><span class="clip" title=${feature.name}>${feature.name}</span>${input}</label>`;
  });
}

/** @param {Scene} scene @param {number} picked A point, or -1 for a typed row. @param {(point: number) => void} pick */
export function rowPicker(scene, picked, pick) {
  const { rows, target, parts } = scene.points;
  const listed = Math.min(rows.length, MOST_ROWS_LISTED);
  /** @param {number} point */
  const option = (point) =>
    html`<option value=${point}>Row ${rows[point] + 1}: ${prediction(scene, target[point])}${HELD_OUT[parts?.[point] ?? 0]}</option>`;
  /** @param {{ target: HTMLSelectElement }} event */
  const change = (event) => pick(Number(event.target.value));
  const select = (/** @type {Element | undefined} */ element) => {
    // The options are drawn after this is called.
    if (element instanceof HTMLSelectElement) queueMicrotask(() => Object.assign(element, { value: picked }));
  };
  return html`<select class="quiet" aria-label="Row to predict" @change=${change} ${ref(select)}>
    <option value="-1" disabled>Your own row</option>
    ${guard([scene], () => Array.from({ length: listed }, (_, point) => option(point)))}
    ${picked >= listed ? option(picked) : ""}</select>`;
}
