// One step of an ensemble in the feature space: the surface, the points as its newest tree saw them, and the caption.

import { html, nothing } from "lit-html";
import { amount, count, plural, prediction } from "treestep/core/format";
import { usualSize } from "treestep/panels/space/markers";
import { paintMarks } from "treestep/panels/space/marks";
import { stroke } from "treestep/panels/space/pen";
import { pixelOf } from "treestep/panels/space/plot";
import { isCurve } from "treestep/panels/space/regions";
import { paintSurface, surfaceRequest } from "treestep/panels/space/surface";
import { ensembleOf, isBagged, OUT_OF_BAG, stageOf, trainingPoints, treesAt } from "treestep/ui/members";

const [SMALLEST, LARGEST] = [3, 34];
/** More rings or sticks than this would hide the points. */
const MOST_MARKED = 400;

/** Undefined while it is on its way, and null where there is none. @param {Explorer} explorer @param {Projection} projection @returns {Surface | null | undefined} */
export function surfaceOf(explorer, projection) {
  const request = surfaceRequest(explorer, projection, explorer.state.index);
  return request && explorer.need("surface", request);
}

/** A weight has the same area at every step, so that it is seen to grow. @param {Sheet} sheet @param {Stage} stage @returns {Markers} */
function weighted({ projection: { scene }, markers }, { weights, parts }) {
  if (!weights) return markers;
  const [usual, points] = [usualSize(scene), trainingPoints(scene)];
  const mean = points.reduce((sum, point) => sum + (scene.points.weights?.[point] ?? 1), 0) / points.length;
  /** @type {(weight: number, point: number) => number} */
  const size = (weight, point) =>
    parts[point] ? usual * 0.85 : Math.min(Math.max(usual * Math.sqrt(weight / mean), SMALLEST), LARGEST);
  return { ...markers, size: weights.map(size), hollow: parts.map(Boolean) };
}

/** AdaBoost's mistakes are ringed, and what a running prediction still misses is a stick. @param {CanvasRenderingContext2D} pen @param {Sheet} sheet @param {Stage} stage */
function drawMisses(pen, sheet, { next_weights: reweighed, answers, residuals, predicted }) {
  const { projection, markers, frame, colours } = sheet;
  const { scene } = projection;
  const sticks = residuals && isCurve(projection);
  const missed = trainingPoints(scene).filter(
    (point) => sticks || (reweighed && answers[point] !== scene.points.target[point]),
  );
  if (missed.length > MOST_MARKED) return;
  pen.beginPath();
  for (const point of missed) {
    const [x, y] = pixelOf(sheet, point) ?? [];
    if (x === undefined || y === undefined) continue;
    const radius = sticks ? 0 : markers.size[point] * 0.65 + 2;
    pen.moveTo(x + radius, y);
    if (sticks) pen.lineTo(x, frame.y.pixel(predicted[point]));
    else pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
  stroke(pen, { colour: sticks ? colours.line : colours.danger, width: 1.25 });
}

/** The last step's picture stays until all of this one's has arrived. @param {import("treestep/panels/space/plot").Plot} plot @param {State} state @param {Surface | null | undefined} surface */
export function paintEnsemble(plot, state, surface) {
  const [stage, { sheet }] = [stageOf(state), plot];
  if (!sheet || !stage || surface === undefined) return;
  const adding = state.step.kind === "member";
  const seen = { ...sheet, markers: adding ? weighted(sheet, stage) : sheet.markers };
  plot.paint("regions", [surface], (pen) => paintSurface(pen, sheet, surface));
  plot.fade(false);
  plot.paint("rows", [stage], (pen) => {
    if (adding) drawMisses(pen, seen, stage);
    const largestFirst = sheet.projection.drawn.toSorted(
      (a, b) => seen.markers.size[b] - seen.markers.size[a],
    );
    for (const point of largestFirst) plot.stamp(pen, seen, point);
  });
  plot.paint("marks", [stage, state.pointed, state.probe], (pen) => paintMarks(pen, seen, state, null));
}

/** What the shading and the sizes mean. @param {Projection} projection @param {State} state @param {Surface | null | undefined} surface */
function meaning(projection, { scene, index, step }, surface) {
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
function slice({ scene, probe }, surface) {
  const [x, y] = ensembleOf(scene).axes.map((column) => scene.features[column].name);
  if (surface === null) return `This copy holds the shading only for ${x} across and ${y} up.`;
  if (scene.features.length <= 2) return "";
  const held = surface?.held.map((value) => value.replace(" = ", "\u00a0=\u00a0")).join(", ") ?? "…";
  return `A slice${probe ? " through your row" : ""}, at ${held}.`;
}

/** @param {Projection} projection @param {State} state @param {Surface | null | undefined} surface */
export const ensembleCaptionText = (projection, state, surface) =>
  `${slice(state, surface)} ${meaning(projection, state, surface)}`.trim();

/** Its height is the same at every step, so that none lays the plot out again. @param {Projection} projection @param {State} state @param {Surface | null | undefined} surface @param {string} notes */
export function ensembleCaption(projection, state, surface, notes) {
  const [held, key] = [slice(state, surface), meaning(projection, state, surface)];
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
  if (parts[point]) return facts;
  if (weights)
    return [
      isBagged(scene) ? `drawn ${count(weights[point])}×` : `weight ${amount(weights[point])}`,
      ...facts,
    ];
  return [`residual ${amount(residuals?.[point] ?? 0)}`, ...facts];
}
