// Gradient boosting's residuals, with the tree that was fitted to them.

import { html } from "lit-html";
import { extent, GOLDEN, LARGEST } from "treestep/drawing/axes";
import { chartFrame, dots, polyline, shortened } from "treestep/drawing/chart/frame";
import { newest, stageOf, trainingPoints } from "treestep/ui/members";

const FEW_POINTS = 40;

/** The y axis keeps the first tree's range, so that residuals are seen to shrink, until they are a tenth of it. @param {Explorer} explorer @param {number[]} points */
function residualLimit({ state, source }, points) {
  /** @type {Stage | undefined} */
  const first = source.peek(state.link, "stage", { step: 1 });
  const [now, start] = [stageOf(state), first].map((stage) =>
    Math.max(...points.map((point) => Math.abs(stage?.residuals?.[point] ?? 0))),
  );
  return 1.08 * (now < start && now > start / 10 ? start : now) || 1;
}

/** Residuals against the column of the tree's root split. @param {Explorer} explorer @param {Stage} stage @param {Size} size */
function chart(explorer, stage, size) {
  const { scene, pointed } = explorer.state;
  const column = stage.nodes[0].column ?? 0;
  const [{ name, categories, dates }, values] = [scene.features[column], scene.points.values[column]];
  const [residuals, fitted] = [stage.residuals ?? [], stage.fitted ?? []];
  const points = trainingPoints(scene).filter((point) => Math.abs(values[point] ?? Infinity) <= LARGEST);
  const limit = residualLimit(explorer, points);
  const format = (/** @type {number} */ code) => shortened(categories?.[code] ?? "", 10);
  const { x, y, left, right, axes } = chartFrame(
    size,
    categories
      ? { title: name, span: [-0.5, categories.length - 0.5], whole: true, format }
      : { title: name, span: extent(points.map((point) => values[point])), dates },
    { title: "residual", span: [-limit, limit] },
  );
  const across = (/** @type {number} */ point) =>
    x(Number(values[point]) + (categories ? 0.7 * (((point * GOLDEN) % 1) - 0.5) : 0));
  const pixels = (/** @type {number[]} */ some) => some.map((point) => [across(point), y(residuals[point])]);
  const dot = points.length > FEW_POINTS ? 4 : 8;
  const ordered = points.toSorted((a, b) => across(a) - across(b));
  const fit = ordered.map((point) => /** @type {[number, number]} */ ([across(point), y(fitted[point])]));
  // With several features the prediction is not a function of this one, so each row gets its own dash.
  const isLine = fit.length > 0 && scene.features.length === 1 && !categories;
  const path = isLine
    ? polyline(stepped(fit))
    : fit.map(([u, v]) => `M${(u - dot).toFixed(1)} ${v.toFixed(1)}h${2 * dot}`).join("");
  const lit = pointed?.points.filter((point) => values[point] !== null) ?? [];
  return html`<svg class="chart" width=${size.width} height=${size.height} role="img" aria-label="Residuals against ${name}, with the tree fitted to them. The Rows tab lists them.">
    ${axes}<line class="accuracy-zero" x1=${left} x2=${right} y1=${y(0)} y2=${y(0)} />
    <path class="accuracy-dots" style="stroke-width: ${dot}" d=${dots(pixels(points))} /><path class="residual-fit" d=${path} />
    <path class="accuracy-dots lit" d=${dots(pixels(lit))} />
  </svg>`;
}

/** A step function that changes halfway between neighbouring points. @param {[number, number][]} pixels @returns {[number, number][]} */
function stepped(pixels) {
  return pixels.flatMap(([u, v], at) => {
    const [before, after] = [pixels[at - 1]?.[0] ?? u, pixels[at + 1]?.[0] ?? u];
    return [
      [(before + u) / 2, v],
      [(u + after) / 2, v],
    ];
  });
}

/** @param {Explorer} explorer @param {Stage} stage */
export function residualsContent(explorer, stage) {
  const { label } = newest(explorer.state);
  return {
    head: html`<p class="readings"><span class="clip"><i class="residual"></i> ${label === null ? "true − predicted so far" : html`1 or 0, less the probability of <bdi>${label}</bdi>`}</span>
      <span><i class="fit"></i> the new tree</span></p>`,
    chart: (/** @type {Size} */ size) => chart(explorer, stage, size),
  };
}
