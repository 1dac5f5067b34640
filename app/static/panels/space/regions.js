// The layer under the points: the regions of the tree at this step, and the split lines between them.

import { prediction } from "treestep/core/format";
import { targetColour } from "treestep/core/palette";
import { decisiveSplits } from "treestep/core/tree-at-step";
import { TARGET } from "treestep/drawing/axes";
import { leavesOf, pathTo } from "treestep/drawing/nodes";
import { addRectangles, strokeLines } from "treestep/panels/space/canvas";
import { cutLines, rectangles, sideOf } from "treestep/panels/space/projection";

const TINT = { classification: 0.19, regression: 0.4, neutral: 0.2 };
/** In a larger tree, splits that apply to only some of a region's rows are drawn for the current path only. */
const MOST_NODES_WITH_EVERY_CUT = 32;

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {TreeAtStep} treeAtStep
 * @param {SceneNode | null} focus
 */
export function paintRegions(ctx, plotted, treeAtStep, focus) {
  const { colours, projection } = plotted;
  const exact = treeAtStep.nodes.filter((node) => projection.regions[node].exact);
  const gaps = stripes(ctx);
  for (const node of exact) shade(ctx, plotted, treeAtStep, node, gaps);
  ctx.fillStyle = projection.scene.task === "regression" ? colours.text : colours.muted;
  ctx.textBaseline = "middle";
  const labels = exact.flatMap((node) => regionLabels(ctx, plotted, treeAtStep, node));
  for (const { text, left, middle } of labels) ctx.fillText(text, left, middle);
  if (focus) dimOutside(ctx, plotted, focus.id);
  drawBands(ctx, plotted);
  drawBorder(ctx, plotted);
  drawCuts(ctx, plotted, treeAtStep, focus);
  if (isCurve(projection)) drawSteps(ctx, plotted, treeAtStep);
}

/** @param {CanvasRenderingContext2D} ctx @param {Plotted} plotted */
export function drawBorder(ctx, { area, colours }) {
  ctx.strokeStyle = colours.line;
  ctx.lineWidth = 1;
  ctx.strokeRect(area.left - 0.5, area.top - 0.5, area.width + 1, area.height + 1);
}

/** Whether the plot shows a numeric target against its one feature. @param {Projection} projection */
export const isCurve = ({ scene, y }) => y.column === TARGET && scene.task === "regression";

/**
 * The columns that are on neither axis and can change a prediction. They are why an area is striped.
 * @param {Projection} projection
 * @param {TreeAtStep} treeAtStep
 */
export function stripedColumns(projection, treeAtStep) {
  const { scene } = projection;
  const columns = Array.from(decisiveSplits(scene, treeAtStep), (id) => Number(scene.nodes[id].column));
  return [...new Set(columns)].filter((column) => !sideOf(projection, column));
}

/**
 * Tint a region by its node's prediction: in stripes, where other columns can change it.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {TreeAtStep} treeAtStep
 * @param {number} id
 * @param {CanvasPattern} gaps
 */
function shade(ctx, { projection, area, colours }, treeAtStep, id, gaps) {
  const { scene } = projection;
  const node = scene.nodes[id];
  const split = treeAtStep.children.has(id);
  const striped = decisiveSplits(scene, treeAtStep).has(id) && !sideOf(projection, node.column);
  // A node predicts for the categories that it has no branch for; its children paint over the others.
  const covered = split && sideOf(projection, node.column) && !node.question?.groups.length;
  const predicts = split ? !covered : id !== treeAtStep.root || node.stop;
  if (!striped && !predicts) return;
  const rects = rectangles(area, projection.regions[id]).map(snapped);
  const neutral = striped && !isNearlyPure(scene, node);
  ctx.fillStyle = neutral ? colours.line : targetColour(scene, node.prediction);
  ctx.globalAlpha = neutral ? TINT.neutral : TINT[isCurve(projection) ? "classification" : scene.task];
  for (const { left, top, width, height } of rects) {
    ctx.clearRect(left, top, width, height);
    ctx.fillRect(left, top, width, height);
  }
  ctx.globalAlpha = 1;
  if (!striped) return;
  addRectangles(ctx, rects);
  Object.assign(ctx, { fillStyle: gaps, globalCompositeOperation: "destination-out" });
  ctx.fill();
  ctx.globalCompositeOperation = "source-over";
}

/**
 * Whether a node is pure enough for its prediction's colour not to mislead.
 * @param {Scene} scene
 * @param {SceneNode} node
 */
function isNearlyPure(scene, node) {
  if (scene.task === "regression") return node.impurity <= scene.nodes[0].impurity / 4;
  return node.counts[node.prediction] >= 0.9 * node.samples;
}

/** On whole pixels, so that neighbours leave no seam. @param {Rect} rect */
function snapped({ left, top, width, height }) {
  const [x, y] = [Math.round(left), Math.round(top)];
  return { left: x, top: y, width: Math.round(left + width) - x, height: Math.round(top + height) - y };
}

/** @param {CanvasRenderingContext2D} ctx */
function stripes(ctx) {
  const tile = new OffscreenCanvas(12, 12);
  const tileCtx = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
  Object.assign(tileCtx, { lineWidth: 4.5, globalAlpha: 0.55 });
  tileCtx.stroke(new Path2D("M-3 15 15-3M-3 3 3-3M9 15 15 9"));
  return /** @type {CanvasPattern} */ (ctx.createPattern(tile, "repeat"));
}

/**
 * Where a region's prediction is written: in a corner that has room and no point. It also sets the font.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {TreeAtStep} treeAtStep
 * @param {number} id
 */
export function regionLabels(ctx, { projection, area, colours }, treeAtStep, id) {
  const { scene, x, y, regions } = projection;
  if (id === treeAtStep.root || treeAtStep.children.has(id) || !regions[id].exact || y.column === TARGET)
    return [];
  const node = scene.nodes[id];
  return rectangles(area, regions[id]).flatMap((rect) => {
    if (rect.width < 36 || rect.height < 24) return [];
    const text = prediction(scene, node.prediction);
    ctx.font = `500 11px ${colours.font}`;
    const width = ctx.measureText(text).width;
    if (width + 14 > rect.width) return [];
    const middles = [rect.top + 13, rect.top + rect.height - 11];
    // Prefer the top corners only at the top of the plot, where no split's label can be.
    if (rect.top > area.top + 1) middles.reverse();
    const corners = middles.flatMap((middle) =>
      [rect.left + 7, rect.left + rect.width - width - 7].map((left) => ({ text, left, middle, width })),
    );
    const free = corners.find(({ left, middle }) =>
      node.points.every((point) => {
        const across = area.x.pixel(Number(x.at[point])) - left;
        return across < -6 || across > width + 6 || Math.abs(area.y.pixel(Number(y.at[point])) - middle) > 11;
      }),
    );
    return free ?? [];
  });
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {number} node
 */
function dimOutside(ctx, { projection, area, colours }, node) {
  addRectangles(ctx, [area, ...rectangles(area, projection.regions[node])]);
  ctx.fillStyle = colours.surface;
  ctx.globalAlpha = 0.5;
  ctx.fill("evenodd");
  ctx.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 */
export function drawBands(ctx, { projection, area, colours }) {
  /** @type {(axis: Axis) => Span[]} */
  const edges = ({ categories }) =>
    categories && categories.length <= 60
      ? categories.slice(1).map((_, code) => [code + 0.5, code + 0.5])
      : [];
  /** @type {Span[]} */
  const all = [[-Infinity, Infinity]];
  const lines = [
    ...rectangles(area, { x: edges(projection.x), y: all }),
    ...rectangles(area, { x: all, y: edges(projection.y) }),
  ];
  strokeLines(ctx, lines, { colour: colours.line, width: 1, dash: [1, 3] });
}

/**
 * A split below one on an off-axis column applies to only some of the rows that it crosses, so it is dashed.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {TreeAtStep} treeAtStep
 * @param {SceneNode | null} focus
 */
function drawCuts(ctx, plotted, treeAtStep, focus) {
  const { scene, regions } = plotted.projection;
  const split = [...treeAtStep.children.keys()];
  const few = treeAtStep.nodes.length <= MOST_NODES_WITH_EVERY_CUT;
  const ancestors = focus ? pathTo(scene, focus.id).slice(0, -1) : [];
  const partial = (few ? split : ancestors).filter((node) => !regions[node].exact);
  const faint = isCurve(plotted.projection) || split.length > 100;
  const colour = faint ? plotted.colours.line : plotted.colours.muted;
  const exact = split.filter((node) => regions[node].exact);
  strokeLines(ctx, cutsOf(plotted, exact), { colour, width: 1 });
  strokeLines(ctx, cutsOf(plotted, partial), { colour, width: 1, dash: [4, 4] });
}

/**
 * @param {Plotted} plotted
 * @param {number[]} nodes
 */
export function cutsOf(plotted, nodes) {
  return nodes.flatMap((node) => {
    const { question } = plotted.projection.scene.nodes[node];
    return question ? cutLines(plotted, node, question) : [];
  });
}

/**
 * The tree's prediction as a step function.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {TreeAtStep} treeAtStep
 */
function drawSteps(ctx, { projection, area, colours }, treeAtStep) {
  const levels = leavesOf(projection.scene, treeAtStep)
    .flatMap(({ id, prediction: mean }) =>
      rectangles(area, { x: projection.regions[id].x, y: [[mean, mean]] }),
    )
    .sort((a, b) => a.left - b.left);
  const jumps = levels
    .slice(1)
    .map(({ left, top }, before) => ({ left, top, width: 0, height: levels[before].top - top }));
  strokeLines(ctx, levels, { colour: colours.text, width: 2.5 });
  if (!projection.x.categories) strokeLines(ctx, jumps, { colour: colours.text, width: 1 });
}
