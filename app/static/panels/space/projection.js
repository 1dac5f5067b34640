// The tree's regions and cuts as two axes see them.
import { makeAxes } from "treestep/drawing/axes";

/**
 * @param {Scene} scene
 * @param {[number, number]} columns
 * @returns {Projection}
 */
export function project(scene, columns) {
  const { x, y, drawn } = makeAxes(scene, columns);
  /** @type {Box[]} */
  const boxes = [];
  for (const { id, parent } of scene.nodes) {
    const bound = scene.bounds[id];
    if (parent === null || !bound) boxes[id] = { x: [whole(x)], y: [whole(y)], exact: true };
    else if (bound.column === x.column) boxes[id] = { ...boxes[parent], x: spans(bound) };
    else if (bound.column === y.column) boxes[id] = { ...boxes[parent], y: spans(bound) };
    else boxes[id] = { ...boxes[parent], exact: false };
  }
  return { scene, x, y, boxes, drawn };
}

/**
 * @param {Axis} axis
 * @returns {Span}
 */
function whole({ categories }) {
  return categories ? [-0.5, categories.length - 0.5] : [-Infinity, Infinity];
}

/**
 * @param {Bound} bound
 * @returns {Span[]}
 */
function spans({ low = -Infinity, high = Infinity, categories }) {
  if (!categories) return [[low, high]];
  /** @type {Span[]} */
  const runs = [];
  for (const code of categories) {
    const last = runs.at(-1);
    if (last?.[1] === code - 0.5) last[1] = code + 0.5;
    else runs.push([code - 0.5, code + 0.5]);
  }
  return runs;
}

/**
 * @param {Span[]} within
 * @param {number} position
 */
function holds(within, position) {
  return within.some(([low, high]) => low < position && position <= high);
}

/**
 * @param {Projection} projection
 * @param {number | null} column
 */
export function sideOf({ x, y }, column) {
  if (column === x.column) return "x";
  return column === y.column ? "y" : null;
}

/**
 * Where a question divides its axis within a node's spans.
 * @param {SceneQuestion} question
 * @param {Span[]} within
 */
function cutPositions({ threshold, groups }, within) {
  if (threshold !== null) return within.length ? [threshold] : [];
  if (!groups.length) return [];
  const branchOf = new Map(groups.flatMap((codes, branch) => codes.map((code) => [code, branch])));
  const codes = within.flatMap(([low, high]) => Array.from({ length: high - low }, (_, n) => low + 0.5 + n));
  const edges = codes.slice(1).flatMap((code, before) => {
    return branchOf.get(code) === branchOf.get(codes[before]) ? [] : [codes[before] + 0.5, code - 0.5];
  });
  return [...new Set(edges)];
}

/**
 * A question's cuts through a node's box, in pixels, as rectangles with no width or no height.
 * @param {Sheet} sheet
 * @param {number} node
 * @param {SceneQuestion} question
 */
export function cutLines({ projection, frame }, node, question) {
  const side = sideOf(projection, question.column);
  if (!side) return [];
  const box = projection.boxes[node];
  const cuts = cutPositions(question, box[side]).map((at) => /** @type {Span} */ ([at, at]));
  return rectangles(frame, { ...box, [side]: cuts });
}

/**
 * @param {Frame} frame
 * @param {Pick<Box, "x" | "y">} box
 * @returns {Rect[]}
 */
export function rectangles(frame, box) {
  const found = [];
  for (const across of box.x) {
    const [x0, x1] = [frame.x.pixel(across[0]), frame.x.pixel(across[1])];
    for (const down of box.y) {
      const [y0, y1] = [frame.y.pixel(down[0]), frame.y.pixel(down[1])];
      found.push({ left: x0, top: Math.min(y0, y1), width: x1 - x0, height: Math.abs(y1 - y0) });
    }
  }
  return found;
}

/**
 * The deepest node that every row at this position reaches, whatever its other columns hold.
 * @param {Projection} projection
 * @param {TreeAtStep} treeAtStep
 * @param {number} x
 * @param {number} y
 */
export function nodeAt({ boxes }, treeAtStep, x, y) {
  for (let node = treeAtStep.root; ; ) {
    const next = treeAtStep.children.get(node)?.find((child) => {
      return boxes[child].exact && holds(boxes[child].x, x) && holds(boxes[child].y, y);
    });
    if (next === undefined) return node;
    node = next;
  }
}
