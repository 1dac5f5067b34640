// The positions of the visible nodes.

import { leafCounts, treeAt } from "treestep/core/tree-at-step";
import { boxesOf } from "treestep/drawing/tree/box";
import { drawnBranches, tidyLayoutOf } from "treestep/drawing/tree/tidy";
import { innerSize } from "treestep/drawing/tree/viewport";

/** @import { Box } from "treestep/drawing/tree/box" */

/** The space below a box for a leaf's stop reason. */
export const OVERHANG = 12;
const WIDEST_GAP = 64;

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Bounds */
/**
 * A node with its position: `x` is the centre of its box and `y` the top. `folded` counts the leaves that
 * it hides. If its siblings are stacked above it, its edge passes between them at x = `lane`.
 * @typedef {{ id: number, edge: string, depth: number, x: number, y: number, width: number, lane?: number, parent: Vertex | null, children: Vertex[], folded: number }} Vertex
 */
/** `row` counts from the one below the parent. @typedef {{ x: number, row: number, lane?: number }} Position */
/**
 * What is needed to position a node's children.
 * @typedef {{ scene: Scene, treeAtStep: TreeAtStep, box: Box, gap: number, place(parent: Vertex, branches: number[]): Position[] }} LayoutContext
 */
/**
 * A tree ready to draw. `vertices` are in reading order: each node, then its branches. `view` is the part to show.
 * @typedef {{ scene: Scene, box: Box, gap: number, vertices: Map<number, Vertex>, bounds: Bounds, view: Bounds }} Layout
 */

/** @type {ReadonlySet<number>} */
export const NO_FOLDS = new Set();

/** @param {Iterable<Vertex>} vertices @param {Box} box @returns {Bounds} */
export function boundsOf(vertices, { height }) {
  const bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y, width } of vertices) {
    bounds.left = Math.min(bounds.left, x - width / 2);
    bounds.right = Math.max(bounds.right, x + width / 2);
    bounds.top = Math.min(bounds.top, y);
    bounds.bottom = Math.max(bounds.bottom, y + height + OVERHANG);
  }
  return bounds;
}

/** @param {Box} box @param {number} height */
export const levelsIn = (box, height) => Math.floor((height - OVERHANG + box.down) / (box.height + box.down));

/** The gap between levels that spreads them over a height, or as many of them as fit. @param {number} levels @param {Box} box @param {number} height */
export function gapFor(levels, box, height) {
  const shown = Math.max(Math.min(levels, levelsIn(box, height)), 2);
  const spare = Math.floor((height - OVERHANG - shown * box.height) / (shown - 1));
  return Math.min(Math.max(spare, box.down), WIDEST_GAP);
}

/** @param {LayoutContext} context @returns {Vertex} */
export function rootVertex({ treeAtStep, box }) {
  const [id, width] = [treeAtStep.root, box.width(0)];
  return { id, edge: "", depth: 0, x: 0, y: 0, width, parent: null, children: [], folded: 0 };
}

/** The vertices of a node's children, if it is unfolded. @param {LayoutContext} context @param {Vertex} parent @returns {Vertex[]} */
export function childVertices({ scene, treeAtStep, box, gap, place }, parent) {
  const branches = drawnBranches(scene, treeAtStep.children.get(parent.id));
  if (!branches.length) return [];
  const depth = parent.depth + 1;
  const ids = branches.map(({ id }) => id);
  return place(parent, ids).map(({ x, row, lane }, at) => ({
    ...branches[at],
    depth,
    x,
    y: parent.y + (row + 1) * (box.height + gap),
    width: box.width(depth),
    lane: row ? lane : undefined,
    parent,
    children: [],
    folded: 0,
  }));
}

/** @param {import("treestep/drawing/tree/tidy").TidyLayout} tidyLayout @returns {LayoutContext["place"]} */
export const tidyPositions = (tidyLayout) => (_, branches) =>
  branches.map((id) => ({ x: tidyLayout.xOf(id), row: 0 }));

/** The layout of a root and what has been opened below it. The rest is folded. @param {LayoutContext} context @param {Vertex} root @returns {Layout} */
export function layoutFrom({ scene, treeAtStep, box, gap }, root) {
  /** @type {Map<number, Vertex>} */
  const vertices = new Map();
  const waiting = [root];
  for (let vertex = waiting.pop(); vertex; vertex = waiting.pop()) {
    vertices.set(vertex.id, vertex);
    if (!vertex.children.length && treeAtStep.children.has(vertex.id))
      vertex.folded = leafCounts(treeAtStep).get(vertex.id) ?? 0;
    for (const child of vertex.children.toReversed()) waiting.push(child);
  }
  const bounds = boundsOf(vertices.values(), box);
  return { scene, box, gap, vertices, bounds, view: bounds };
}

/**
 * The whole tree at a step, however large.
 * @param {Scene} scene @param {number} index The step, from 0.
 * @param {{ treeAtStep?: TreeAtStep, folded?: ReadonlySet<number>, room?: Size, box?: Box }} [options]
 *   With `room`, the levels spread to fill a panel of that size.
 */
export function layOut(scene, index, options = {}) {
  const { treeAtStep = treeAt(scene, index), folded = NO_FOLDS, room, box = boxesOf(scene).large } = options;
  const tidyLayout = tidyLayoutOf(scene, index, box);
  const scale = room && Math.min(innerSize(room).width / (tidyLayout.right - tidyLayout.left), 1);
  const gap = scale ? gapFor(tidyLayout.levels, box, innerSize(room).height / scale) : box.down;
  /** @type {LayoutContext} */
  const context = { scene, treeAtStep, box, gap, place: tidyPositions(tidyLayout) };
  const vertices = [rootVertex(context)];
  for (const vertex of vertices) {
    if (!folded.has(vertex.id)) vertex.children = childVertices(context, vertex);
    for (const child of vertex.children) vertices.push(child);
  }
  return layoutFrom(context, vertices[0]);
}

/** The vertices from the root down to this one. @param {Vertex} vertex */
export function pathFromRoot(vertex) {
  const line = [vertex];
  for (let above = vertex.parent; above; above = above.parent) line.push(above);
  return line.reverse();
}

/** A node and everything below it. @param {Vertex} vertex */
export function descendants(vertex) {
  const vertices = [vertex];
  for (const { children } of vertices) vertices.push(...children);
  return vertices;
}
