// The layer over the points: the current region, its split, and whatever is hovered or being predicted.

import { branchOf, treeAt } from "treestep/core/tree-at-step";
import { addRectangles, pill, stroke, strokeLines } from "treestep/panels/space/canvas";
import { pixelOf } from "treestep/panels/space/plot";
import { cutLines, rectangles } from "treestep/panels/space/projection";
import { cutsOf, isCurve, regionLabels } from "treestep/panels/space/regions";

/** More rings than this would hide the points that they mark. */
const MOST_RINGS = 400;

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {State} state
 * @param {SceneNode | null} focus
 */
export function paintOverlay(ctx, plotted, state, focus) {
  if (focus) outline(ctx, plotted, focus.id, { colour: plotted.colours.text, width: 1.5 });
  if (state.step.kind === "prune") drawPruning(ctx, plotted, state);
  if (state.pointed) drawPointed(ctx, plotted, state.pointed);
  if (state.trial) drawTrial(ctx, plotted, state, state.trial);
  if (state.probe) drawProbe(ctx, plotted, state.probe);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {number} node
 * @param {Parameters<typeof stroke>[1]} style
 */
function outline(ctx, { projection, area }, node, style) {
  addRectangles(ctx, rectangles(area, projection.regions[node]));
  stroke(ctx, style);
}

/**
 * The splits that a pruning step considers. They are dashed if it removed them.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {State} state
 */
function drawPruning(ctx, plotted, { scene, step, index }) {
  const before = treeAt(scene, index - 1);
  const split = branchOf(before, step.node).filter((node) => before.children.has(node));
  const { danger, accent } = plotted.colours;
  const style = step.reshapes ? { colour: danger, width: 1.5, dash: [3, 4] } : { colour: accent, width: 2 };
  strokeLines(ctx, cutsOf(plotted, split), style);
}

/**
 * The current split: solid once it is made, dashed while it is only tried.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {State} state
 * @param {SceneTrial} trial
 */
function drawTrial(ctx, plotted, { node, step, trying, treeAtStep }, trial) {
  const made = step.kind === "split" && !trying;
  const lines = cutLines(plotted, node.id, trial.question);
  const { threshold } = trial.question;
  strokeLines(ctx, lines, { colour: plotted.colours.accent, width: made ? 3 : 2, dash: made ? [] : [7, 4] });
  if (threshold === null || !lines.length) return;
  if (isCurve(plotted.projection) && !made) drawMeans(ctx, plotted, node.id, threshold, trial);
  const family = [node.id, ...(treeAtStep.children.get(node.id) ?? [])];
  const names = family.flatMap((id) => regionLabels(ctx, plotted, treeAtStep, id));
  pill(ctx, plotted, trial.label, labelPlace(ctx, plotted, node, lines[0], trial.label, names), made);
}

/**
 * Where along a split's line its label hides the fewest points and region labels. The ends are preferred.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {SceneNode} node
 * @param {Rect} line
 * @param {string} label
 * @param {ReturnType<typeof regionLabels>} names
 * @returns {[number, number]}
 */
function labelPlace(ctx, plotted, node, { left, top, width, height }, label, names) {
  const { area, colours } = plotted;
  ctx.font = `600 11.5px ${colours.font}`;
  const reach = ctx.measureText(label).width / 2 + 10;
  const inner = (/** @type {number} */ start, /** @type {number} */ length) =>
    [0.25, 0.75, 0.5].map((share) => start + share * length);
  /** @type {[number, number][]} */
  const places = width
    ? [left + width + reach, left - reach, left + width - reach, left + reach, ...inner(left, width)].map(
        (x) => [x, top],
      )
    : [top - 11, top + height + 11, top + 13, top + height - 13, ...inner(top, height)].map((y) => [left, y]);
  const fitting = places.filter(([x, y]) =>
    width
      ? x - reach >= area.left - 2 && x + reach <= area.left + area.width + 2
      : y - 9 >= area.top && y + 9 <= area.top + area.height,
  );
  // A table small enough to count by eye must not lose a point under the label.
  const points =
    plotted.projection.drawn.length <= MOST_RINGS ? plotted.projection.drawn : node.points.slice(0, 200);
  const pixels = points.map((point) => pixelOf(plotted, point)).filter((pixel) => pixel !== null);
  for (const name of names) pixels.push([name.left, name.middle], [name.left + name.width, name.middle]);
  /** @type {(place: [number, number]) => number} */
  const hidden = ([x, y]) =>
    pixels.filter(([u, v]) => Math.abs(u - x) < reach + 3 && Math.abs(v - y) < 15).length;
  return fitting.toSorted((a, b) => hidden(a) - hidden(b))[0] ?? [left, top];
}

/**
 * The two means that the split being tried would give.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {number} node
 * @param {number} threshold
 * @param {SceneTrial} trial
 */
function drawMeans(ctx, { projection, area, colours }, node, threshold, { branches }) {
  const lines = projection.regions[node].x[0].flatMap((end, branch) => {
    const mean = branches[branch].prediction;
    return rectangles(area, { x: [[end, threshold]], y: [[mean, mean]] });
  });
  strokeLines(ctx, lines, { colour: colours.accent, width: 2 });
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {NonNullable<State["pointed"]>} pointed
 */
function drawPointed(ctx, plotted, { node, points }) {
  const { accent, text } = plotted.colours;
  if (node !== null) {
    outline(ctx, plotted, node, { colour: accent, width: 2 });
    ctx.fillStyle = accent;
    ctx.globalAlpha = 0.07;
    ctx.fill();
    ctx.globalAlpha = 1;
    // The outline already shows which rows are meant, unless they also depend on other columns.
    if (plotted.projection.regions[node].exact && points.length !== 1) return;
  }
  for (const point of points.slice(0, MOST_RINGS)) {
    const pixel = pixelOf(plotted, point);
    if (!pixel) continue;
    ctx.beginPath();
    ctx.arc(...pixel, plotted.markers.size[point] * 0.65 + (points.length > 1 ? 1.5 : 3), 0, 2 * Math.PI);
    stroke(ctx, { colour: text, width: points.length > 1 ? 1 : 2 });
  }
}

/**
 * The row being predicted. With a value on one axis only, it is a line.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {NonNullable<State["probe"]>} probe
 */
function drawProbe(ctx, plotted, { values, path }) {
  const { projection, area, colours } = plotted;
  const reached = path.at(-1);
  if (reached !== undefined) outline(ctx, plotted, reached, { colour: colours.accent, width: 2 });
  const [x, y] = [projection.x, projection.y].map(({ column, categories }) => {
    // A category that the table has never seen has no band.
    return values[column] === categories?.length ? null : (values[column] ?? null);
  });
  const left = x === null ? null : area.x.pixel(x);
  const top = y === null ? null : area.y.pixel(y);
  const guides = [];
  if (left !== null) guides.push({ ...area, left, width: 0 });
  if (top !== null) guides.push({ ...area, top, height: 0 });
  strokeLines(ctx, guides, { colour: colours.text, width: 1, dash: [2, 3] });
  if (left === null || top === null) return;
  ctx.beginPath();
  ctx.arc(left, top, 9, 0, 2 * Math.PI);
  ctx.fillStyle = colours.text;
  ctx.fill();
  Object.assign(ctx, { fillStyle: colours.surface, font: `700 12px ${colours.font}`, textAlign: "center" });
  ctx.textBaseline = "middle";
  ctx.fillText("?", left, top + 0.5);
}
