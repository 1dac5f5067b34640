// Which branches are open, where there is no room for all. Nodes keep their places: only the folds change.

import { boundsOf, branchSpots, layoutFrom, lineage, rootSpot } from "treestep/drawing/tree/layout";

/** @import { Bounds, Layout, Setting, Spot } from "treestep/drawing/tree/layout" */

/** Above the first level in view: its conditions, and the line that tells the way down. */
const HEADROOM = 40;
/** The least space between cousins. */
const CLEAR = 4;

/**
 * @typedef {object} Wishes
 * @property {number[]} opened The nodes to open first. The view shows the first of them.
 * @property {ReadonlySet<number>} folded The nodes to leave shut.
 */

/** The room that the branches of a spot at `x` take. @typedef {{ x: number, bounds: Bounds }} Taken */

/** The nodes from the root down to one. @param {Scene} scene @param {number} id */
function wayTo({ nodes }, id) {
  const way = [id];
  for (let above = nodes[id].parent; above !== null; above = nodes[above].parent) way.push(above);
  return way.reverse();
}

/** The view, moved no further than it takes to show a spot with its branches. @param {Bounds} view @param {Spot} spot @param {Setting} setting */
function showing(view, spot, { box, gap }) {
  const family = boundsOf([spot, ...spot.children], box);
  const fits = (/** @type {Bounds} */ { left, right }) => right - left <= view.right - view.left + 1;
  const { left, right } = fits(family) ? family : boundsOf([spot], box);
  const across = Math.min(left - view.left, 0) + Math.max(right - view.right, 0);
  const pitch = box.height + gap;
  const beyond = family.bottom - view.bottom;
  const down = beyond > 0 ? Math.min(pitch * Math.ceil((beyond + HEADROOM) / pitch), spot.y) : 0;
  const top = Math.max(down - HEADROOM, 0);
  return { left: view.left + across, right: view.right + across, top, bottom: view.bottom + top };
}

/**
 * How far a spot's branches must move to be clear of the view's sides and of open neighbours' branches.
 * @param {Spot} spot @param {Bounds} wanted @param {Taken[]} taken @param {{ left: number, right: number }} sides
 * @returns {number} Infinity if there is no room between them.
 */
function nudge(spot, wanted, taken, { left, right }) {
  for (const { x, bounds } of taken) {
    if (bounds.bottom < wanted.top || bounds.top > wanted.bottom) continue;
    if (x < spot.x) left = Math.max(left, bounds.right + CLEAR);
    else right = Math.min(right, bounds.left - CLEAR);
  }
  if (wanted.right - wanted.left > right - left) return Infinity;
  return Math.max(left - wanted.left, 0) + Math.min(right - wanted.right, 0);
}

/**
 * Opens the way to the first wish, and then whatever fits in the view: what was wished, and the most rows first.
 * @param {Setting} setting @param {Bounds} first The view of the root. @param {Wishes} wishes
 * @param {{ beyond: boolean, aside: boolean }} may Whether branches may open out of view, and beside their places.
 * @returns {Layout}
 */
export function foldToFit(setting, first, { opened, folded }, may) {
  const { scene, treeAtStep, box } = setting;
  const root = rootSpot(setting);
  const [way = [root.id], ...others] = opened.map((id) => wayTo(scene, id));
  /** @type {Spot[]} */
  const open = [];
  let target = root;
  for (const id of way) {
    const spot = id === root.id ? root : target.children.find((child) => child.id === id);
    if (!spot) break;
    target = spot;
    if (!folded.has(id)) spot.children = branchSpots(setting, spot);
    if (spot.children.length) open.push(spot);
  }
  const view = showing(first, target, setting);

  const taken = open.map(({ x, children }) => ({ x, bounds: boundsOf(children, box) }));
  const wished = new Set(others.flat());
  const rank = (/** @type {Spot} */ spot) => (lineage(spot).includes(target) ? 2 : 0) + +wished.has(spot.id);
  const canOpen = (/** @type {Spot} */ { id, children }) =>
    !children.length && treeAtStep.children.has(id) && !folded.has(id);
  /** @param {Spot[]} spots */
  const queued = (spots) => spots.filter(canOpen).map((spot) => ({ spot, rank: rank(spot) }));
  const waiting = queued(open.flatMap(({ children }) => children));
  while (waiting.length) {
    waiting.sort(
      (a, b) => b.rank - a.rank || scene.nodes[b.spot.id].samples - scene.nodes[a.spot.id].samples,
    );
    const [{ spot }] = waiting.splice(0, 1);
    const branches = branchSpots(setting, spot);
    const wanted = boundsOf(branches, box);
    if (!may.beyond) {
      const shift = nudge(spot, wanted, taken, { left: view.left - 1, right: view.right + 1 });
      const play =
        may.aside && branches.every(({ lane }) => lane === undefined)
          ? (wanted.right - wanted.left + spot.width) / 2
          : 0;
      if (wanted.top < view.top || wanted.bottom > view.bottom || Math.abs(shift) > play) continue;
      for (const branch of branches) branch.x += shift;
    }
    spot.children = branches;
    taken.push({ x: spot.x, bounds: boundsOf(branches, box) });
    waiting.push(...queued(branches));
  }
  return { ...layoutFrom(setting, root), view };
}
