// AdaBoost's row weights, before and after the newest tree.

import { html, nothing, svg } from "lit-html";
import { chartFrame } from "treestep/drawing/chart/frame";
import { trainingPoints } from "treestep/ui/members";
import { pixelIn } from "treestep/ui/size";

/** @param {Explorer} explorer @param {Stage} stage @param {Size} size */
function chart({ state, act }, { weights: before, next_weights: after, answers }, size) {
  const { rows, target } = state.scene.points;
  const [points, weights, next] = [trainingPoints(state.scene), before ?? [], after ?? []];
  const heaviest = Math.max(...points.map((point) => Math.max(weights[point], next[point])));
  const last = rows[rows.length - 1] + 1;
  const { x, y, axes } = chartFrame(
    size,
    { title: "row", span: [0.4, last + 0.6], whole: true },
    { title: "weight", span: [0, heaviest] },
  );
  const width = Math.max(1.2, Math.min(0.7 * (x(1) - x(0)), 22));
  /** @type {(some: number[], heights: number[]) => string} */
  const bars = (some, heights) =>
    some.map((point) => `M${x(rows[point] + 1).toFixed(1)} ${y(0)}V${y(heights[point]).toFixed(1)}`).join("");
  const gains = (/** @type {number} */ point) =>
    state.scene.classes.length ? answers[point] !== target[point] : next[point] > weights[point];
  const [wrong, right] = [points.filter(gains), points.filter((point) => !gains(point))];
  /** @param {PointerEvent & { currentTarget: Element }} event */
  const point = (event) => {
    const row = x.invert(pixelIn(event.currentTarget, event)[0]) - 1;
    const nearest = points.reduce((a, b) => (Math.abs(rows[a] - row) <= Math.abs(rows[b] - row) ? a : b));
    act.point({ points: [nearest] });
  };
  const lit = state.pointed?.points ?? [];
  return html`<svg class="chart weights" width=${size.width} height=${size.height} role="img" stroke-width=${width}
    aria-label="Each row's weight. The Rows tab lists them." @pointermove=${point} @pointerleave=${() => act.point(null)}>
    <g stroke-width="1">${axes}</g>
    <path class="right" d=${bars(right, weights)} /><path class="right next" d=${bars(right, next)} />
    <path class="wrong" d=${bars(wrong, next)} /><path class="wrong next" d=${bars(wrong, weights)} />
    ${lit.length === 1 ? svg`<path class="lit" d=${bars(lit, weights)} />` : nothing}
  </svg>`;
}

/** @param {Explorer} explorer @param {Stage} stage */
export function weightsContent(explorer, stage) {
  const [wrong, right] = explorer.state.scene.classes.length ? ["wrong", "right"] : ["far off", "close"];
  return {
    head: html`<p class="readings weights"><span><i class="wrong next"></i><i class="wrong"></i> ${wrong}: gains the pale part</span>
      <span><i class="right next"></i><i class="right"></i> ${right}: loses it</span></p>`,
    chart: (/** @type {Size} */ size) => chart(explorer, stage, size),
  };
}
