// The layer under the points: the regions of the tree as it stands, and the cuts between them.
import { prediction } from "treestep/core/format";
import { targetColour } from "treestep/core/palette";
import { decisiveSplits } from "treestep/core/tree-at-step";
import { TARGET } from "treestep/drawing/axes";
import { addRectangles, strokeLines } from "treestep/panels/space/pen";
import { cutLines, rectangles, sideOf } from "treestep/panels/space/projection";

const TINT = { classification: 0.19, regression: 0.4, neutral: 0.2 };
/** In a larger tree, cuts that hold for only some rows are drawn on the current path alone. */
const MOST_NODES_WITH_EVERY_CUT = 32;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {TreeAtStep} treeAtStep
 * @param {SceneNode | null} focus
 */
export function paintRegions(pen, sheet, treeAtStep, focus) {
  const { colours, projection } = sheet;
  const exact = treeAtStep.nodes.filter((node) => projection.boxes[node].exact);
  const gaps = stripes(pen);
  for (const node of exact) shade(pen, sheet, treeAtStep, node, gaps);
  pen.fillStyle = projection.scene.task === "regression" ? colours.text : colours.muted;
  pen.textBaseline = "middle";
  for (const { text, left, middle } of exact.flatMap((node) => namesOf(pen, sheet, treeAtStep, node))) {
    pen.fillText(text, left, middle);
  }
  if (focus) veilAround(pen, sheet, focus.id);
  drawBands(pen, sheet);
  drawBorder(pen, sheet);
  drawCuts(pen, sheet, treeAtStep, focus);
  if (isCurve(projection)) drawSteps(pen, sheet, treeAtStep);
}

/** @param {CanvasRenderingContext2D} pen @param {Sheet} sheet */
export function drawBorder(pen, { frame, colours }) {
  pen.strokeStyle = colours.line;
  pen.lineWidth = 1;
  pen.strokeRect(frame.left - 0.5, frame.top - 0.5, frame.width + 1, frame.height + 1);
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
 * Whether a node splits on neither axis, and that changes a prediction.
 * @param {Projection} projection
 * @param {TreeAtStep} treeAtStep
 * @param {number} id
 */
function isUnsettled(projection, treeAtStep, id) {
  const { scene } = projection;
  return decisiveSplits(scene, treeAtStep).has(id) && !sideOf(projection, scene.nodes[id].column);
}

/**
 * Tint a region by its node's prediction: in stripes, where other columns can change it.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {TreeAtStep} treeAtStep
 * @param {number} id
 * @param {CanvasPattern} gaps
 */
function shade(pen, { projection, frame, colours }, treeAtStep, id, gaps) {
  const { scene } = projection;
  const node = scene.nodes[id];
  const split = treeAtStep.children.has(id);
  const elsewhere = isUnsettled(projection, treeAtStep, id);
  // A node predicts for the categories that it has no branch for; its children paint over the others.
  const covered = split && sideOf(projection, node.column) && !node.question?.groups.length;
  const predicts = split ? !covered : id !== treeAtStep.root || node.stop;
  if (!elsewhere && !predicts) return;
  const rects = rectangles(frame, projection.boxes[id]).map(snapped);
  const neutral = elsewhere && !nearlyAgrees(scene, node);
  pen.fillStyle = neutral ? colours.line : targetColour(scene, node.prediction);
  pen.globalAlpha = neutral ? TINT.neutral : TINT[isCurve(projection) ? "classification" : scene.task];
  for (const { left, top, width, height } of rects) {
    pen.clearRect(left, top, width, height);
    pen.fillRect(left, top, width, height);
  }
  pen.globalAlpha = 1;
  if (!elsewhere) return;
  addRectangles(pen, rects);
  Object.assign(pen, { fillStyle: gaps, globalCompositeOperation: "destination-out" });
  pen.fill();
  pen.globalCompositeOperation = "source-over";
}

/**
 * Whether a node's prediction speaks for its rows, so that its colour does not mislead.
 * @param {Scene} scene
 * @param {SceneNode} node
 */
function nearlyAgrees(scene, node) {
  if (scene.task === "regression") return node.impurity <= scene.nodes[0].impurity / 4;
  return node.counts[node.prediction] >= 0.9 * node.samples;
}

/** On whole pixels, so that neighbours leave no seam. @param {Rect} rect */
function snapped({ left, top, width, height }) {
  const [x, y] = [Math.round(left), Math.round(top)];
  return { left: x, top: y, width: Math.round(left + width) - x, height: Math.round(top + height) - y };
}

/** @param {CanvasRenderingContext2D} pen */
function stripes(pen) {
  const tile = new OffscreenCanvas(12, 12);
  const brush = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
  Object.assign(brush, { lineWidth: 4.5, globalAlpha: 0.55 });
  brush.stroke(new Path2D("M-3 15 15-3M-3 3 3-3M9 15 15 9"));
  return /** @type {CanvasPattern} */ (pen.createPattern(tile, "repeat"));
}

/**
 * Where a region's prediction is written: in a corner that has room and no point. It sets the pen's font.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {TreeAtStep} treeAtStep
 * @param {number} id
 */
export function namesOf(pen, { projection, frame, colours }, treeAtStep, id) {
  const { scene, x, y, boxes } = projection;
  if (id === treeAtStep.root || treeAtStep.children.has(id) || !boxes[id].exact || y.column === TARGET)
    return [];
  const node = scene.nodes[id];
  return rectangles(frame, boxes[id]).flatMap((rect) => {
    if (rect.width < 36 || rect.height < 24) return [];
    const text = prediction(scene, node.prediction);
    pen.font = `500 11px ${colours.font}`;
    const width = pen.measureText(text).width;
    if (width + 14 > rect.width) return [];
    const middles = [rect.top + 13, rect.top + rect.height - 11];
    // The plot's own edge has no cut, and so no cut's label.
    if (rect.top > frame.top + 1) middles.reverse();
    const corners = middles.flatMap((middle) =>
      [rect.left + 7, rect.left + rect.width - width - 7].map((left) => ({ text, left, middle, width })),
    );
    const free = corners.find(({ left, middle }) =>
      node.points.every((point) => {
        const across = frame.x.pixel(Number(x.at[point])) - left;
        return (
          across < -6 || across > width + 6 || Math.abs(frame.y.pixel(Number(y.at[point])) - middle) > 11
        );
      }),
    );
    return free ?? [];
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {number} node
 */
function veilAround(pen, { projection, frame, colours }, node) {
  addRectangles(pen, [frame, ...rectangles(frame, projection.boxes[node])]);
  pen.fillStyle = colours.surface;
  pen.globalAlpha = 0.5;
  pen.fill("evenodd");
  pen.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 */
export function drawBands(pen, { projection, frame, colours }) {
  /** @type {(axis: Axis) => Span[]} */
  const edges = ({ categories }) =>
    categories && categories.length <= 60
      ? categories.slice(1).map((_, code) => [code + 0.5, code + 0.5])
      : [];
  /** @type {Span[]} */
  const all = [[-Infinity, Infinity]];
  const lines = [
    ...rectangles(frame, { x: edges(projection.x), y: all }),
    ...rectangles(frame, { x: all, y: edges(projection.y) }),
  ];
  strokeLines(pen, lines, { colour: colours.line, width: 1, dash: [1, 3] });
}

/**
 * A cut below a split on another column holds for only some of the rows that it crosses, so it is dashed.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {TreeAtStep} treeAtStep
 * @param {SceneNode | null} focus
 */
function drawCuts(pen, sheet, treeAtStep, focus) {
  const { scene, boxes } = sheet.projection;
  const split = [...treeAtStep.children.keys()];
  const few = treeAtStep.nodes.length <= MOST_NODES_WITH_EVERY_CUT;
  const partial = (few ? split : ancestors(scene, focus)).filter((node) => !boxes[node].exact);
  const faint = isCurve(sheet.projection) || split.length > 100;
  const colour = faint ? sheet.colours.line : sheet.colours.muted;
  const exact = split.filter((node) => boxes[node].exact);
  strokeLines(pen, cutsOf(sheet, exact), { colour, width: 1 });
  strokeLines(pen, cutsOf(sheet, partial), { colour, width: 1, dash: [4, 4] });
}

/**
 * @param {Scene} scene
 * @param {SceneNode | null} node
 */
function ancestors(scene, node) {
  const found = [];
  for (let at = node?.parent ?? null; at !== null; at = scene.nodes[at].parent) found.push(at);
  return found;
}

/**
 * @param {Sheet} sheet
 * @param {number[]} nodes
 */
export function cutsOf(sheet, nodes) {
  return nodes.flatMap((node) => {
    const { question } = sheet.projection.scene.nodes[node];
    return question ? cutLines(sheet, node, question) : [];
  });
}

/**
 * The tree's prediction as a step function.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {TreeAtStep} treeAtStep
 */
function drawSteps(pen, { projection, frame, colours }, treeAtStep) {
  const treads = treeAtStep.nodes
    .filter((node) => !treeAtStep.children.has(node))
    .flatMap((node) => {
      const mean = projection.scene.nodes[node].prediction;
      return rectangles(frame, { x: projection.boxes[node].x, y: [[mean, mean]] });
    })
    .sort((a, b) => a.left - b.left);
  const risers = treads.slice(1).map(({ left, top }, before) => {
    return { left, top, width: 0, height: treads[before].top - top };
  });
  strokeLines(pen, treads, { colour: colours.text, width: 2.5 });
  if (!projection.x.categories) strokeLines(pen, risers, { colour: colours.text, width: 1 });
}
