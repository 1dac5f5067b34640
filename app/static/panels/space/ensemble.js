// One step of an ensemble in the feature space: its decision surface, the weighted points, and the caption.

import { html, nothing } from "lit-html";
import { amount, count, plural, prediction } from "treestep/core/format";
import { TRAIN } from "treestep/drawing/accuracy/stages";
import { stroke } from "treestep/panels/space/canvas";
import { fixedNotes, leftOut } from "treestep/panels/space/caption";
import { usualSize } from "treestep/panels/space/markers";
import { paintOverlay } from "treestep/panels/space/overlay";
import { pixelOf } from "treestep/panels/space/plot";
import { isCurve } from "treestep/panels/space/regions";
import { paintSurface, surfaceRequest } from "treestep/panels/space/surface";
import { ensembleOf, isBagged, OUT_OF_BAG, stageOf, trainingPoints, treesAt } from "treestep/ui/members";

const [SMALLEST, LARGEST] = [3, 34];
/** More rings or residual lines than this would hide the points. */
const MOST_MARKED = 400;

/** Undefined while it loads, and null where there is none. @param {Explorer} explorer @param {Projection} projection @returns {Surface | null | undefined} */
export function surfaceOf(explorer, projection) {
  const request = surfaceRequest(explorer, projection, explorer.state.index);
  return request && explorer.need("surface", request);
}

/** Sizes the points by weight. The scale is the same at every step, so that weights can be seen to grow. @param {Plotted} plotted @param {Stage} stage @returns {Markers} */
function weighted({ projection: { scene }, markers }, { weights, parts }) {
  if (!weights) return markers;
  const [usual, points] = [usualSize(scene), trainingPoints(scene)];
  const mean = points.reduce((sum, point) => sum + (scene.points.weights?.[point] ?? 1), 0) / points.length;
  /** @type {(weight: number, point: number) => number} */
  const size = (weight, point) =>
    parts[point] === TRAIN
      ? Math.min(Math.max(usual * Math.sqrt(weight / mean), SMALLEST), LARGEST)
      : usual * 0.85;
  return { ...markers, size: weights.map(size), hollow: parts.map(Boolean) };
}

/** Rings AdaBoost's mistakes. For gradient boosting, draws a line from each point to its prediction. @param {CanvasRenderingContext2D} ctx @param {Plotted} plotted @param {Stage} stage */
function drawErrors(ctx, plotted, { next_weights: reweighed, answers, residuals, predicted }) {
  const { projection, markers, area, colours } = plotted;
  const { scene } = projection;
  const asLines = residuals && isCurve(projection);
  const marked = trainingPoints(scene).filter(
    (point) => asLines || (reweighed && answers[point] !== scene.points.target[point]),
  );
  if (marked.length > MOST_MARKED) return;
  ctx.beginPath();
  for (const point of marked) {
    const [x, y] = pixelOf(plotted, point) ?? [];
    if (x === undefined || y === undefined) continue;
    const radius = asLines ? 0 : markers.size[point] * 0.65 + 2;
    ctx.moveTo(x + radius, y);
    if (asLines) ctx.lineTo(x, area.y.pixel(predicted[point]));
    else ctx.arc(x, y, radius, 0, 2 * Math.PI);
  }
  stroke(ctx, { colour: asLines ? colours.line : colours.danger, width: 1.25 });
}

/** The last step's picture stays until all of this one's has arrived. @param {import("treestep/panels/space/plot").Plot} plot @param {State} state @param {Surface | null | undefined} surface */
export function paintEnsemble(plot, state, surface) {
  const [stage, { plotted }] = [stageOf(state), plot];
  if (!plotted || !stage || surface === undefined) return;
  const adding = state.step.kind === "member";
  const resized = { ...plotted, markers: adding ? weighted(plotted, stage) : plotted.markers };
  plot.paint("regions", [surface], (ctx) => paintSurface(ctx, plotted, surface));
  plot.fade(false);
  plot.paint("rows", [stage], (ctx) => {
    if (adding) drawErrors(ctx, resized, stage);
    const { size } = resized.markers;
    const largestFirst = plotted.projection.drawn.toSorted((a, b) => size[b] - size[a]);
    for (const point of largestFirst) plot.drawPoint(ctx, resized, point);
  });
  plot.paint("marks", [stage, state.pointed, state.probe], (ctx) => paintOverlay(ctx, resized, state, null));
}

/** What the shading and the sizes mean. @param {Projection} projection @param {State} state @param {Surface | null | undefined} surface */
function legendText(projection, { scene, index, step }, surface) {
  const trees = plural(treesAt(scene, index), "tree");
  const kind = scene.settings.ensemble;
  const deeper = kind === "gradient" ? "it is surer" : "they agree more";
  const name = (isCurve(projection) ? "Line" : "Shade") + (surface?.exact === false ? " (approximate)" : "");
  const shade = scene.classes.length
    ? `${name}: the answer of ${trees}${trees === "1 tree" && kind !== "gradient" ? "" : `, deeper where ${deeper}`}.`
    : `${name}: the prediction of ${trees}.`;
  if (step.kind !== "member") return shade;
  if (kind === "gradient") return isCurve(projection) ? `${shade} Sticks: what is left for the next.` : shade;
  return `${isBagged(scene) ? "Size: times drawn." : "Size: weight. Ringed: wrong."} ${shade}`;
}

/** @param {State} state @param {Surface | null | undefined} surface */
function sliceText({ scene, probe }, surface) {
  const [x, y] = ensembleOf(scene).axes.map((column) => scene.features[column].name);
  if (surface === null) return `This copy holds the shading only for ${x} across and ${y} up.`;
  if (scene.features.length <= 2) return "";
  const held = surface?.held.map((value) => value.replace(" = ", "\u00a0=\u00a0")).join(", ") ?? "…";
  return `A slice${probe ? " through your row" : ""}, at ${held}.`;
}

/** @param {Projection} projection @param {State} state @param {Surface | null | undefined} surface */
export const ensembleCaptionText = (projection, state, surface) =>
  `${sliceText(state, surface)} ${legendText(projection, state, surface)}`.trim();

/** Its height is the same at every step, so that none lays the plot out again. @param {Projection} projection @param {State} state @param {Surface | null | undefined} surface */
export function ensembleCaption(projection, state, surface) {
  const notes = `${leftOut(state)} ${fixedNotes(projection)}`.trim();
  const [held, key] = [sliceText(state, surface), legendText(projection, state, surface)];
  return html`${held ? html`<p class="space-slice" tabindex="0" title=${held}>${held}</p>` : nothing}
    <p class="space-key" title=${key}>${key}</p>${notes ? html`<p>${notes}</p>` : nothing}`;
}

/** What the newest tree did with a point. @param {State} state @param {number} point */
export function ensembleFacts(state, point) {
  const [stage, { scene }] = [stageOf(state), state];
  if (!stage) return [];
  const { parts, weights, residuals, predicted } = stage;
  const facts = [`the trees say ${prediction(scene, predicted[point])}`];
  if (parts[point] === OUT_OF_BAG) return ["out of bag", ...facts];
  if (parts[point] !== TRAIN) return facts;
  if (!weights) return [`residual ${amount(residuals?.[point] ?? 0)}`, ...facts];
  const weight = weights[point];
  return [isBagged(scene) ? `drawn ${count(weight)}×` : `weight ${amount(weight)}`, ...facts];
}
