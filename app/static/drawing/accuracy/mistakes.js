// The tree's errors: a confusion matrix for classes, residuals for numbers. Hovering highlights the rows.

import { html, nothing, svg } from "lit-html";
import { count, plural } from "treestep/core/format";
import { swatch, targetRange } from "treestep/core/palette";
import { pointsIn } from "treestep/drawing/accuracy/stages";
import { extent } from "treestep/drawing/axes";
import { chartFrame, dots } from "treestep/drawing/chart/frame";
import { pixelIn } from "treestep/ui/size";

/** In pixels. Where the grid would not fit, the commonest mistakes are listed. */
const GRID = { names: 110, cell: 27 };
const MOST_MISTAKES = 8;
const REACH = 12;

/** @param {Scene} scene @param {Evaluation} evaluation @param {number} part @param {number} width @param {Actions} act */
export function confusion(scene, evaluation, part, width, act) {
  const { cells, predicted } = evaluation;
  const { classes } = scene;
  const matrix = cells.subarray(part * classes.length ** 2, (part + 1) * classes.length ** 2);
  const most = Math.max(...matrix);
  /** @type {(truth: number, guess: number) => unknown} */
  const cell = (truth, guess) => {
    const rows = matrix[truth * classes.length + guess];
    if (!rows) return html`<td class="muted">0</td>`;
    const inCell = (/** @type {number} */ at) => scene.points.target[at] === truth && predicted[at] === guess;
    const highlight = () => act.point({ points: pointsIn(scene, evaluation, part).filter(inCell) });
    const leave = () => act.point(null);
    const name = `${plural(rows, "row")} of ${classes[truth]} predicted as ${classes[guess]}`;
    return html`<td><button class=${truth === guess ? "right" : "wrong"} style="--share:${rows / most}" aria-label=${name}
      title=${name} @pointerenter=${highlight} @focus=${highlight} @click=${highlight} @pointerleave=${leave} @blur=${leave}>${count(rows)}</button></td>`;
  };
  /** @param {number} k */
  const label = (k) =>
    html`<div class="clip" title=${classes[k]}>${swatch(k)} <bdi>${scene.brief_classes[k]}</bdi></div>`;
  const all = [...classes.keys()];
  if (GRID.names + GRID.cell * classes.length <= width) {
    return html`<table class="accuracy-confusion">
      <thead><tr><td class="muted">true ↓ predicted →</td>${all.map((k) => html`<th scope="col" title=${classes[k]}>${swatch(k)}<span class="visually-hidden">${classes[k]}</span></th>`)}</tr></thead>
      <tbody>${all.map((truth) => html`<tr><th scope="row">${label(truth)}</th>${all.map((guess) => cell(truth, guess))}</tr>`)}</tbody>
    </table>`;
  }
  const worst = [...matrix.keys()]
    .filter((at) => matrix[at] && at % (classes.length + 1))
    .sort((a, b) => matrix[b] - matrix[a])
    .slice(0, MOST_MISTAKES)
    .map((at) => [Math.floor(at / classes.length), at % classes.length]);
  if (!worst.length) return html`<p class="muted">Every row is right.</p>`;
  return html`<table class="accuracy-confusion listed">
    <caption class="muted">The commonest mistakes</caption>
    <thead><tr><th>true</th><th>predicted</th><th>rows</th></tr></thead>
    <tbody>${worst.map(([truth, guess]) => html`<tr><td>${label(truth)}</td><td>${label(guess)}</td>${cell(truth, guess)}</tr>`)}</tbody>
  </table>`;
}

/**
 * Returns a function that draws the chart with the given points highlighted.
 * @param {Scene} scene @param {Evaluation} evaluation @param {number} part @param {Size} size @param {Actions} act
 */
export function residuals(scene, evaluation, part, size, act) {
  const { predicted } = evaluation;
  const points = pointsIn(scene, evaluation, part);
  const errors = points.map((point) => scene.points.target[point] - predicted[point]);
  const reach = Math.max(...extent(errors).map(Math.abs));
  const frame = chartFrame(
    size,
    { title: "predicted", span: targetRange(scene) },
    { title: "true − predicted", span: [-1.1 * reach, 1.1 * reach] },
  );
  const pixels = new Map(
    points.map((point, at) => [point, [frame.x(predicted[point]), frame.y(errors[at])]]),
  );
  /** @param {number[]} some */
  const dotsOf = (some) =>
    dots(some.map((point) => pixels.get(point)?.map(Math.round)).filter((pixel) => pixel !== undefined));
  const all = dotsOf(points);
  /** @param {PointerEvent & { currentTarget: Element }} event */
  const point = (event) => {
    const [x, y] = pixelIn(event.currentTarget, event);
    const near = [...pixels]
      .map(([at, [u, v]]) => ({ at, distance: Math.hypot(u - x, v - y) }))
      .filter(({ distance }) => distance < REACH);
    const [closest] = near.sort((a, b) => a.distance - b.distance);
    act.point(closest ? { points: [closest.at] } : null);
  };
  const sampled = scene.points.rows.length < scene.points.total;
  return (/** @type {number[]} */ lit) =>
    html`<svg class="chart" width=${size.width} height=${size.height} role="img" aria-label="Residuals of ${plural(points.length, "row")} against their predictions"
      @pointermove=${point} @pointerdown=${point} @pointerleave=${() => act.point(null)}>
      ${frame.axes}<line class="accuracy-zero" x1=${frame.left} x2=${frame.right} y1=${frame.y(0)} y2=${frame.y(0)} />
      <path class="accuracy-dots" d=${all} /><path class="accuracy-dots lit" d=${dotsOf(lit)} />
      ${sampled ? svg`<text class="chart-label" x=${frame.right} y=${frame.top} text-anchor="end">a sample</text>` : nothing}
    </svg>`;
}
