// One bootstrap sample: how often each row was drawn and, in a forest, the columns sampled for the root.

import { html, nothing, svg } from "lit-html";
import { count, plural } from "treestep/core/format";
import { targetColour } from "treestep/core/palette";
import { chartFrame } from "treestep/drawing/chart/frame";
import { newest, trainingPoints } from "treestep/ui/members";

/** Up to this many rows, each has a tile. */
const MOST_TILES = 30;
const MOST_BARS = 8;
const [MOST_NAMED, MOST_EXCLUDED] = [3, 6];

/** @param {Scene} scene @param {Stage} stage */
function columns({ features, settings }, stage) {
  if (settings.ensemble !== "forest" && stage.columns.length === features.length) return nothing;
  const drawn = stage.columns.map((column) => features[column].name);
  const named = drawn.length > MOST_NAMED ? [...drawn.slice(0, 2), `${drawn.length - 2} more`] : drawn;
  const excluded = features.filter((_, column) => !stage.columns.includes(column)).slice(0, MOST_EXCLUDED);
  return html`<p class="drawn-columns"><span class="muted">The root drew ${drawn.length} of ${features.length}</span>
    ${named.map((name) => html`<span class="badge accent clip" title="Drawn at the root: ${drawn.join(", ")}">${name}</span>`)}
    <span class="barred">${excluded.map(({ name }) => html`<s title="Barred at the root">${name}<span class="visually-hidden"> (barred)</span></s>`)}</span></p>`;
}

/** @param {Scene} scene @param {number[]} weights @param {number[]} points @param {Explorer} explorer */
function tiles(scene, weights, points, { state, act }) {
  /** @param {number} point */
  const tile = (point) =>
    html`<li class="${weights[point] ? "" : "out"} ${state.pointed?.points.includes(point) ? "lit" : ""}"
      style="--own: ${targetColour(scene, scene.points.target[point])}"
      @pointerenter=${() => act.point({ points: [point] })} @pointerleave=${() => act.point(null)}>
      <small>row ${scene.points.rows[point] + 1}</small> ${weights[point] ? html`<b>×${count(weights[point])}</b>` : "out"}</li>`;
  return html`<ol class="draw-tiles" tabindex="0" aria-label="Times drawn, by row">${points.map(tile)}</ol>`;
}

/** @param {Scene} scene @param {number[]} weights @param {number[]} points @param {Size} size @param {Actions} act */
function histogram(scene, weights, points, size, act) {
  const byTimes = Map.groupBy(points, (point) => Math.min(Math.ceil(weights[point]), MOST_BARS));
  const most = Math.max(...[...byTimes.values()].map((rows) => rows.length));
  const sampled = scene.points.rows.length < scene.points.total;
  const format = (/** @type {number} */ times) => `${times}${times === MOST_BARS ? "+" : ""}`;
  const { x, y, axes } = chartFrame(
    size,
    { title: "times drawn", span: [-0.5, Math.max(5, ...byTimes.keys()) + 0.5], whole: true, format },
    { title: sampled ? "sampled rows" : "rows", span: [0, most * 1.1], whole: true },
  );
  const bars = [...byTimes].map(
    ([times, rows]) =>
      svg`<rect class=${times ? "draw-bar" : "draw-bar out"} x=${x(times - 0.36)} width=${x(0.72) - x(0)}
        y=${y(rows.length)} height=${y(0) - y(rows.length)} @pointerenter=${() => act.point({ points: rows })} @pointerleave=${() => act.point(null)} />
      <text class="chart-label" x=${x(times)} y=${y(rows.length) - 4} text-anchor="middle">${count(rows.length)}</text>`,
  );
  const label = [...byTimes].map(
    ([times, rows]) => `${plural(rows.length, "row")} drawn ${plural(times, "time")}`,
  );
  return html`<svg class="chart" width=${size.width} height=${size.height} role="img" aria-label=${label.join(", ")}>${axes}${bars}</svg>`;
}

/** @param {Explorer} explorer @param {Stage} stage */
export function bootstrapContent(explorer, stage) {
  const { scene } = explorer.state;
  const draw = /** @type {NonNullable<MemberSketch["draw"]>} */ (newest(explorer.state).draw);
  const [weights, points] = [stage.weights ?? [], trainingPoints(scene)];
  return {
    head: html`<p class="readings"><span><b>${count(draw.draws)}</b> draws</span>
      <span><b>${count(draw.distinct)}</b> distinct rows</span><span><b>${count(draw.out_of_bag)}</b> out of bag</span></p>
      ${columns(scene, stage)}`,
    chart: (/** @type {Size} */ size) =>
      points.length <= MOST_TILES
        ? tiles(scene, weights, points, explorer)
        : histogram(scene, weights, points, size, explorer.act),
  };
}
