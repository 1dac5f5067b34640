// The table's rows in an ensemble: the newest tree's inputs and predictions, and the ensemble's predictions.

import { guard, html, nothing, render } from "lit-html";
import { amount, count } from "treestep/core/format";
import { swatch } from "treestep/core/palette";
import { PARTS, scoreText } from "treestep/drawing/accuracy/stages";
import { listenForHover } from "treestep/panels/rows/table";
import { isBagged, newest, OUT_OF_BAG, stageOf, treesAt } from "treestep/ui/members";

const FIRST_ROWS = 40;
/** Each "more…" lists this many times as many. */
const MORE = 8;

/** @typedef {{ title: string, number: boolean, cell: (point: number) => unknown }} Column */

/** @type {(title: string, cell: Column["cell"]) => Column} */
const numbers = (title, cell) => ({ title, number: true, cell });

/** @param {Scene} scene @param {string} title @param {number[]} values @returns {Column} */
function outcomes({ classes, brief_classes: brief, points }, title, values) {
  /** @param {number} point */
  const label = (point) =>
    html`${swatch(values[point])} <bdi title=${classes[values[point]]}>${brief[values[point]]}</bdi>${values[point] === points.target[point] ? nothing : html` <span class="missed" role="img" aria-label="wrong">✗</span>`}`;
  return { title, number: !classes.length, cell: classes.length ? label : (point) => amount(values[point]) };
}

/** @param {Scene} scene @param {Stage} stage @param {number} trees @returns {Column[]} */
function columnsOf(scene, stage, trees) {
  const { parts, weights, before, residuals, answers } = stage;
  /** A column with values for training rows only. The `first` one names the other rows' part. @type {(title: string, values: number[] | null, first?: boolean) => Column[]} */
  const trainingColumn = (title, values, first = false) => {
    const partName = (/** @type {number} */ part) =>
      html`<span class="muted">${part === OUT_OF_BAG ? "out of bag" : PARTS[part]}</span>`;
    const cell = (/** @type {number} */ point) =>
      parts[point] ? (first ? partName(parts[point]) : "") : amount(values?.[point] ?? 0);
    return values ? [numbers(title, cell)] : [];
  };
  const soFar = scene.classes.length ? "p so far" : "So far";
  const own = `Tree ${count(trees)}`;
  return [
    outcomes(scene, scene.table.target, scene.points.target),
    ...trainingColumn(isBagged(scene) ? "Draws" : "Weight", weights, true),
    ...(before ? [numbers(soFar, (point) => amount(before[point]))] : []),
    ...trainingColumn("Residual", residuals, true),
    outcomes(residuals ? { ...scene, classes: [] } : scene, own, answers),
    ...trainingColumn("Next weight", stage.next_weights),
    outcomes(scene, "Together", stage.predicted),
    ...outOfBag(scene, stage),
  ];
}

/** The out-of-bag columns: how many trees did not draw each row, and what those trees predict. @param {Scene} scene @param {Stage} stage @returns {Column[]} */
function outOfBag(scene, { missed_by: missedBy, out_of_bag: answers }) {
  if (!missedBy || !answers) return [];
  const said = outcomes(scene, "They say", answers.map(Number));
  return [
    numbers("Missed by", (point) => (scene.points.parts?.[point] ? "" : count(missedBy[point]))),
    { ...said, cell: (point) => (missedBy[point] ? said.cell(point) : "") },
  ];
}

/** @param {State} state */
function caption(state) {
  const { scene } = state;
  const [{ rows, total }, unseen] = [scene.points, newest(state).scores[OUT_OF_BAG]];
  const notes = unseen === null ? [] : [`out-of-bag score ${scoreText(scene, unseen)}`];
  if (rows.length < total) notes.push(`a sample of ${count(rows.length)}`);
  const about = unseen === null ? nothing : "The score of the column “They say”, on the rows that have one";
  return html`<span class="clip" title=${about}>${notes.join(" · ")}</span>`;
}

/** @param {State} state @param {Stage} stage @param {number} most @param {() => void} listMore */
function table({ scene, index }, stage, most, listMore) {
  const columns = columnsOf(scene, stage, treesAt(scene, index));
  const { rows } = scene.points;
  /** @type {(row: number, point: number) => unknown} */
  const line = (row, point) =>
    html`<tr data-point=${point}><td class="number muted">${row + 1}</td>${columns.map(({ number, cell }) => html`<td class=${number ? "number" : ""}>${cell(point)}</td>`)}</tr>`;
  return html`<table class="data rows ledger">
    <thead><tr><th scope="col" class="number">Row</th>${columns.map(({ title, number }) => html`<th scope="col" class=${number ? "number" : ""}><bdi>${title}</bdi></th>`)}</tr></thead>
    <tbody>${rows.slice(0, most).map(line)}
      ${rows.length > most ? html`<tr><td colspan=${columns.length + 1}><button type="button" class="quiet" @click=${listMore}>${count(rows.length - most)} more…</button></td></tr>` : nothing}
    </tbody></table>`;
}

/** @type {Panel["mount"]} */
function mount(body, controls, explorer) {
  let most = FIRST_ROWS;
  listenForHover(body, explorer.act);

  function listMore() {
    most *= MORE;
    draw(explorer.state);
  }

  /** @param {State} state */
  function draw(state) {
    const stage = stageOf(state);
    body.ariaBusy = String(!stage);
    if (!stage) return;
    render(caption(state), controls);
    const listed = guard([stage, most], () => table(state, stage, most, listMore));
    render(listed, body);
    const lit = new Set(state.pointed?.points);
    for (const line of body.querySelectorAll("tr"))
      line.classList.toggle("lit", lit.has(Number(line.dataset.point)));
  }

  return { draw };
}

/** @type {Panel} */
export default { id: "ledger", title: "Rows", card: "working", order: 30, subject: "ensemble", mount };
