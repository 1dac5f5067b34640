// The tree's regions and splits, projected onto two axes.
import { makeAxes } from "treestep/drawing/axes";

/**
 * @param {Scene} scene
 * @param {[number, number]} columns
 * @returns {Projection}
 */
export function project(scene, columns) {
  const { x, y, drawn } = makeAxes(scene, columns);
  /** @type {Region[]} */
  const regions = [];
  for (const { id, parent } of scene.nodes) {
    const bound = scene.bounds[id];
    if (parent === null || !bound) regions[id] = { x: [whole(x)], y: [whole(y)], exact: true };
    else if (bound.column === x.column) regions[id] = { ...regions[parent], x: spans(bound) };
    else if (bound.column === y.column) regions[id] = { ...regions[parent], y: spans(bound) };
    else regions[id] = { ...regions[parent], exact: false };
  }
  return { scene, x, y, regions, drawn };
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
function contains(within, position) {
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
 * The positions at which a split divides its axis, within a node's spans.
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
 * A split's lines through a node's region, in pixels, as rectangles with no width or no height.
 * @param {Plotted} plotted
 * @param {number} node
 * @param {SceneQuestion} question
 */
export function cutLines({ projection, area }, node, question) {
  const side = sideOf(projection, question.column);
  if (!side) return [];
  const region = projection.regions[node];
  const cuts = cutPositions(question, region[side]).map((at) => /** @type {Span} */ ([at, at]));
  return rectangles(area, { ...region, [side]: cuts });
}

/**
 * @param {PlotArea} area
 * @param {Pick<Region, "x" | "y">} region
 * @returns {Rect[]}
 */
export function rectangles(area, region) {
  const found = [];
  for (const across of region.x) {
    const [x0, x1] = [area.x.pixel(across[0]), area.x.pixel(across[1])];
    for (const down of region.y) {
      const [y0, y1] = [area.y.pixel(down[0]), area.y.pixel(down[1])];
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
export function nodeAt({ regions }, treeAtStep, x, y) {
  /** @param {number} id */
  const holds = (id) => regions[id].exact && contains(regions[id].x, x) && contains(regions[id].y, y);
  for (let node = treeAtStep.root; ; ) {
    const next = treeAtStep.children.get(node)?.find(holds);
    if (next === undefined) return node;
    node = next;
  }
}
