// The layer over the points: the current region, its cut, and whatever is pointed at or predicted.

import { branchOf, treeAt } from "treestep/core/tree-at-step";
import { addRectangles, pill, stroke, strokeLines } from "treestep/panels/space/pen";
import { pixelOf } from "treestep/panels/space/plot";
import { cutLines, rectangles } from "treestep/panels/space/projection";
import { cutsOf, isCurve, namesOf } from "treestep/panels/space/regions";

/** More rings than this would hide the points that they mark. */
const MOST_RINGS = 400;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {State} state
 * @param {SceneNode | null} focus
 */
export function paintMarks(pen, sheet, state, focus) {
  if (focus) outline(pen, sheet, focus.id, { colour: sheet.colours.text, width: 1.5 });
  if (state.step.kind === "prune") drawPruning(pen, sheet, state);
  if (state.pointed) drawPointed(pen, sheet, state.pointed);
  if (state.trial) drawTrial(pen, sheet, state, state.trial);
  if (state.probe) drawProbe(pen, sheet, state.probe);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {number} node
 * @param {Parameters<typeof stroke>[1]} style
 */
function outline(pen, { projection, frame }, node, style) {
  addRectangles(pen, rectangles(frame, projection.boxes[node]));
  stroke(pen, style);
}

/**
 * The cuts that a pruning step is about: where it merged regions, their ghosts.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {State} state
 */
function drawPruning(pen, sheet, { scene, step, index }) {
  const before = treeAt(scene, index - 1);
  const split = branchOf(before, step.node).filter((node) => before.children.has(node));
  const { danger, accent } = sheet.colours;
  const style = step.reshapes ? { colour: danger, width: 1.5, dash: [3, 4] } : { colour: accent, width: 2 };
  strokeLines(pen, cutsOf(sheet, split), style);
}

/**
 * The cut on show: solid once it is made, dashed while it is only tried.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {State} state
 * @param {SceneTrial} trial
 */
function drawTrial(pen, sheet, { node, step, trying, treeAtStep }, trial) {
  const made = step.kind === "split" && !trying;
  const lines = cutLines(sheet, node.id, trial.question);
  const { threshold } = trial.question;
  strokeLines(pen, lines, { colour: sheet.colours.accent, width: made ? 3 : 2, dash: made ? [] : [7, 4] });
  if (threshold === null || !lines.length) return;
  if (isCurve(sheet.projection) && !made) drawMeans(pen, sheet, node.id, threshold, trial);
  const family = [node.id, ...(treeAtStep.children.get(node.id) ?? [])];
  const names = family.flatMap((id) => namesOf(pen, sheet, treeAtStep, id));
  pill(pen, sheet, trial.label, labelPlace(pen, sheet, node, lines[0], trial.label, names), made);
}

/**
 * Where along a cut its label hides the fewest points and names: beyond an end if there is room, else near one, else between.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {SceneNode} node
 * @param {Rect} line
 * @param {string} label
 * @param {ReturnType<typeof namesOf>} names
 * @returns {[number, number]}
 */
function labelPlace(pen, sheet, node, { left, top, width, height }, label, names) {
  const { frame, colours } = sheet;
  pen.font = `600 11.5px ${colours.font}`;
  const reach = pen.measureText(label).width / 2 + 10;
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
      ? x - reach >= frame.left - 2 && x + reach <= frame.left + frame.width + 2
      : y - 9 >= frame.top && y + 9 <= frame.top + frame.height,
  );
  // A table small enough to count by eye must not lose a point under the label.
  const points =
    sheet.projection.drawn.length <= MOST_RINGS ? sheet.projection.drawn : node.points.slice(0, 200);
  const pixels = points.map((point) => pixelOf(sheet, point)).filter((pixel) => pixel !== null);
  for (const name of names) pixels.push([name.left, name.middle], [name.left + name.width, name.middle]);
  /** @type {(place: [number, number]) => number} */
  const hidden = ([x, y]) =>
    pixels.filter(([u, v]) => Math.abs(u - x) < reach + 3 && Math.abs(v - y) < 15).length;
  return fitting.toSorted((a, b) => hidden(a) - hidden(b))[0] ?? [left, top];
}

/**
 * The two means that a tried cut would give.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {number} node
 * @param {number} threshold
 * @param {SceneTrial} trial
 */
function drawMeans(pen, { projection, frame, colours }, node, threshold, { branches }) {
  const lines = projection.boxes[node].x[0].flatMap((end, branch) => {
    const mean = branches[branch].prediction;
    return rectangles(frame, { x: [[end, threshold]], y: [[mean, mean]] });
  });
  strokeLines(pen, lines, { colour: colours.accent, width: 2 });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {NonNullable<State["pointed"]>} pointed
 */
function drawPointed(pen, sheet, { node, points }) {
  const { accent, text } = sheet.colours;
  if (node !== null) {
    outline(pen, sheet, node, { colour: accent, width: 2 });
    pen.fillStyle = accent;
    pen.globalAlpha = 0.07;
    pen.fill();
    pen.globalAlpha = 1;
    // Its box says which rows are meant, unless other columns have a say too.
    if (sheet.projection.boxes[node].exact && points.length !== 1) return;
  }
  for (const point of points.slice(0, MOST_RINGS)) {
    const pixel = pixelOf(sheet, point);
    if (!pixel) continue;
    pen.beginPath();
    pen.arc(...pixel, sheet.markers.size[point] * 0.65 + (points.length > 1 ? 1.5 : 3), 0, 2 * Math.PI);
    stroke(pen, { colour: text, width: points.length > 1 ? 1 : 2 });
  }
}

/**
 * The row being predicted. With a value on one axis only, it is a line.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {NonNullable<State["probe"]>} probe
 */
function drawProbe(pen, sheet, { values, path }) {
  const { projection, frame, colours } = sheet;
  const reached = path.at(-1);
  if (reached !== undefined) outline(pen, sheet, reached, { colour: colours.accent, width: 2 });
  const [x, y] = [projection.x, projection.y].map(({ column, categories }) => {
    // A category that the table has never seen has no band.
    return values[column] === categories?.length ? null : (values[column] ?? null);
  });
  const left = x === null ? null : frame.x.pixel(x);
  const top = y === null ? null : frame.y.pixel(y);
  const guides = [];
  if (left !== null) guides.push({ ...frame, left, width: 0 });
  if (top !== null) guides.push({ ...frame, top, height: 0 });
  strokeLines(pen, guides, { colour: colours.text, width: 1, dash: [2, 3] });
  if (left === null || top === null) return;
  pen.beginPath();
  pen.arc(left, top, 9, 0, 2 * Math.PI);
  pen.fillStyle = colours.text;
  pen.fill();
  Object.assign(pen, { fillStyle: colours.surface, font: `700 12px ${colours.font}`, textAlign: "center" });
  pen.textBaseline = "middle";
  pen.fillText("?", left, top + 0.5);
}
