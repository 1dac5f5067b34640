// Where the nodes on show stand.

import { leafCounts, treeAt } from "treestep/core/tree-at-step";
import { boxesOf } from "treestep/drawing/tree/box";
import { drawnBranches, planOf } from "treestep/drawing/tree/plan";
import { roomIn } from "treestep/drawing/tree/scales";

/** @import { Box } from "treestep/drawing/tree/box" */
/** @import { Size } from "treestep/drawing/tree/scales" */

/** A leaf's reason hangs below its box. */
export const OVERHANG = 12;
const WIDEST_GAP = 64;

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Bounds */
/**
 * A node on show. `x` is the middle of its box and `y` the top. `folded` counts the leaves that it hides.
 * Its edge passes a stack of leaves at `lane`.
 * @typedef {{ id: number, edge: string, depth: number, x: number, y: number, width: number, lane?: number, parent: Spot | null, children: Spot[], folded: number }} Spot
 */
/** `row` counts from the one below the parent. @typedef {{ x: number, row: number, lane?: number }} Place */
/**
 * What makes spots.
 * @typedef {{ scene: Scene, treeAtStep: TreeAtStep, box: Box, gap: number, place(parent: Spot, branches: number[]): Place[] }} Setting
 */
/**
 * A tree ready to draw. `spots` are in reading order: each node, then its branches. `view` is the part to show.
 * @typedef {{ scene: Scene, box: Box, gap: number, spots: Map<number, Spot>, bounds: Bounds, view: Bounds }} Layout
 */

/** @type {ReadonlySet<number>} */
export const NO_FOLDS = new Set();

/** @param {Iterable<Spot>} spots @param {Box} box @returns {Bounds} */
export function boundsOf(spots, { height }) {
  const bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y, width } of spots) {
    bounds.left = Math.min(bounds.left, x - width / 2);
    bounds.right = Math.max(bounds.right, x + width / 2);
    bounds.top = Math.min(bounds.top, y);
    bounds.bottom = Math.max(bounds.bottom, y + height + OVERHANG);
  }
  return bounds;
}

/** @param {Box} box @param {number} height */
export const levelsIn = (box, height) => Math.floor((height - OVERHANG + box.down) / (box.height + box.down));

/** The space between levels that fills a height, with as many of them as it holds. @param {number} levels @param {Box} box @param {number} height */
export function gapFor(levels, box, height) {
  const shown = Math.max(Math.min(levels, levelsIn(box, height)), 2);
  const spare = Math.floor((height - OVERHANG - shown * box.height) / (shown - 1));
  return Math.min(Math.max(spare, box.down), WIDEST_GAP);
}

/** @param {Setting} setting @returns {Spot} */
export function rootSpot({ treeAtStep, box }) {
  const width = box.width(0);
  return {
    id: treeAtStep.root,
    edge: "",
    depth: 0,
    x: 0,
    y: 0,
    width,
    parent: null,
    children: [],
    folded: 0,
  };
}

/** The spots that a spot's branches take if it is open. @param {Setting} setting @param {Spot} parent @returns {Spot[]} */
export function branchSpots({ scene, treeAtStep, box, gap, place }, parent) {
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

/** @param {import("treestep/drawing/tree/plan").Plan} plan @returns {Setting["place"]} */
export const planned = (plan) => (_, branches) => branches.map((id) => ({ x: plan.xOf(id), row: 0 }));

/** The layout of a root and what has been opened below it. The rest is folded. @param {Setting} setting @param {Spot} root @returns {Layout} */
export function layoutFrom({ scene, treeAtStep, box, gap }, root) {
  /** @type {Map<number, Spot>} */
  const spots = new Map();
  const waiting = [root];
  for (let spot = waiting.pop(); spot; spot = waiting.pop()) {
    spots.set(spot.id, spot);
    if (!spot.children.length && treeAtStep.children.has(spot.id))
      spot.folded = leafCounts(treeAtStep).get(spot.id) ?? 0;
    for (const child of spot.children.toReversed()) waiting.push(child);
  }
  const bounds = boundsOf(spots.values(), box);
  return { scene, box, gap, spots, bounds, view: bounds };
}

/**
 * The whole tree at a step, however large.
 * @param {Scene} scene @param {number} index The step, from 0.
 * @param {{ treeAtStep?: TreeAtStep, folded?: ReadonlySet<number>, room?: Size, box?: Box }} [options]
 *   With `room`, the levels spread to fill a panel of that size.
 */
export function layOut(scene, index, options = {}) {
  const { treeAtStep = treeAt(scene, index), folded = NO_FOLDS, room, box = boxesOf(scene).roomy } = options;
  const plan = planOf(scene, index, box);
  const scale = room && Math.min(roomIn(room).width / (plan.right - plan.left), 1);
  const gap = scale ? gapFor(plan.levels, box, roomIn(room).height / scale) : box.down;
  /** @type {Setting} */
  const setting = { scene, treeAtStep, box, gap, place: planned(plan) };
  const spots = [rootSpot(setting)];
  for (const spot of spots) {
    if (!folded.has(spot.id)) spot.children = branchSpots(setting, spot);
    for (const child of spot.children) spots.push(child);
  }
  return layoutFrom(setting, spots[0]);
}

/** A node and those above it, root first. @param {Spot} spot */
export function lineage(spot) {
  const line = [spot];
  for (let above = spot.parent; above; above = above.parent) line.push(above);
  return line.reverse();
}

/** A node and everything below it. @param {Spot} spot */
export function offspring(spot) {
  const spots = [spot];
  for (const { children } of spots) spots.push(...children);
  return spots;
}
