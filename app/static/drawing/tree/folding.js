// Chooses which subtrees to fold when the tree does not fit. Folding one does not move the other nodes.

import { pathTo } from "treestep/drawing/nodes";
import { boundsOf, childVertices, layoutFrom, pathFromRoot, rootVertex } from "treestep/drawing/tree/layout";

/** @import { Bounds, Layout, LayoutContext, Vertex } from "treestep/drawing/tree/layout" */

/** Space above the first visible level, for its conditions and the breadcrumbs. */
const HEADROOM = 40;
/** The least space between cousins. */
const COUSIN_GAP = 4;

/**
 * @typedef {object} FoldRequests
 * @property {number[]} opened The nodes to open first. The view shows the first of them.
 * @property {ReadonlySet<number>} folded The nodes to leave shut.
 */

/** The area covered by the children of the vertex at `x`. @typedef {{ x: number, bounds: Bounds }} Occupied */

/** The view, moved just far enough to show a vertex and its children. @param {Bounds} view @param {Vertex} vertex @param {LayoutContext} context */
function scrolledTo(view, vertex, { box, gap }) {
  const family = boundsOf([vertex, ...vertex.children], box);
  const fits = (/** @type {Bounds} */ { left, right }) => right - left <= view.right - view.left + 1;
  const { left, right } = fits(family) ? family : boundsOf([vertex], box);
  const across = Math.min(left - view.left, 0) + Math.max(right - view.right, 0);
  const pitch = box.height + gap;
  const beyond = family.bottom - view.bottom;
  const down = beyond > 0 ? Math.min(pitch * Math.ceil((beyond + HEADROOM) / pitch), vertex.y) : 0;
  const top = Math.max(down - HEADROOM, 0);
  return { left: view.left + across, right: view.right + across, top, bottom: view.bottom + top };
}

/**
 * How far sideways a vertex's children must move to avoid the view's sides and other open subtrees.
 * @param {Vertex} vertex @param {Bounds} wanted @param {Occupied[]} occupied @param {{ left: number, right: number }} sides
 * @returns {number} Infinity if there is no room between them.
 */
function sidewaysShift(vertex, wanted, occupied, { left, right }) {
  for (const { x, bounds } of occupied) {
    if (bounds.bottom < wanted.top || bounds.top > wanted.bottom) continue;
    if (x < vertex.x) left = Math.max(left, bounds.right + COUSIN_GAP);
    else right = Math.min(right, bounds.left - COUSIN_GAP);
  }
  if (wanted.right - wanted.left > right - left) return Infinity;
  return Math.max(left - wanted.left, 0) + Math.min(right - wanted.right, 0);
}

/**
 * Unfolds the path to `opened[0]`, then whatever else fits: requested nodes first, then the largest.
 * @param {LayoutContext} context @param {Bounds} rootView The view of the root. @param {FoldRequests} wishes
 * @param {{ beyond: boolean, aside: boolean }} allow Whether branches may open out of view, and beside their places.
 * @returns {Layout}
 */
export function foldToFit(context, rootView, { opened, folded }, allow) {
  const { scene, treeAtStep, box } = context;
  const root = rootVertex(context);
  const [path = [root.id], ...others] = opened.map((id) => pathTo(scene, id));
  /** @type {Vertex[]} */
  const open = [];
  let target = root;
  for (const id of path) {
    const vertex = id === root.id ? root : target.children.find((child) => child.id === id);
    if (!vertex) break;
    target = vertex;
    if (!folded.has(id)) vertex.children = childVertices(context, vertex);
    if (vertex.children.length) open.push(vertex);
  }
  const view = scrolledTo(rootView, target, context);

  const occupied = open.map(({ x, children }) => ({ x, bounds: boundsOf(children, box) }));
  const requested = new Set(others.flat());
  const rank = (/** @type {Vertex} */ vertex) =>
    (pathFromRoot(vertex).includes(target) ? 2 : 0) + +requested.has(vertex.id);
  const canOpen = (/** @type {Vertex} */ { id, children }) =>
    !children.length && treeAtStep.children.has(id) && !folded.has(id);
  /** @param {Vertex[]} vertices */
  const queued = (vertices) => vertices.filter(canOpen).map((vertex) => ({ vertex, rank: rank(vertex) }));
  const waiting = queued(open.flatMap(({ children }) => children));
  while (waiting.length) {
    waiting.sort(
      (a, b) => b.rank - a.rank || scene.nodes[b.vertex.id].samples - scene.nodes[a.vertex.id].samples,
    );
    const [{ vertex }] = waiting.splice(0, 1);
    const branches = childVertices(context, vertex);
    const wanted = boundsOf(branches, box);
    if (!allow.beyond) {
      const shift = sidewaysShift(vertex, wanted, occupied, { left: view.left - 1, right: view.right + 1 });
      const movable = allow.aside && branches.every(({ lane }) => lane === undefined);
      const maxShift = movable ? (wanted.right - wanted.left + vertex.width) / 2 : 0;
      if (wanted.top < view.top || wanted.bottom > view.bottom || Math.abs(shift) > maxShift) continue;
      for (const branch of branches) branch.x += shift;
    }
    vertex.children = branches;
    occupied.push({ x: vertex.x, bounds: boundsOf(branches, box) });
    waiting.push(...queued(branches));
  }
  return { ...layoutFrom(context, root), view };
}
