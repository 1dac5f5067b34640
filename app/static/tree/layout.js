// Where the nodes stand. The grown tree is laid out once and then revealed, so that nothing jumps.

import { hierarchy, tree } from "d3";
import { grows } from "treestep/places";
import { leafCounts, standingAt } from "treestep/standing";
import { boxOf } from "treestep/tree/box";
import { closeUp, GAP, gapDown } from "treestep/tree/spacing";

/** A leaf's reason hangs below its box. */
const OVERHANG = 15;

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Bounds */
/**
 * A node on show. `x` is the middle of its box and `y` the top. `folded` counts the leaves that it hides.
 * @typedef {{ id: number, edge: string, x: number, y: number, parent: Spot | null, children: Spot[], folded: number }} Spot
 */
/**
 * A tree ready to draw. `spots` are in reading order: each node, then its branches.
 * @typedef {{ scene: Scene, box: import("treestep/tree/box").Box, gap: number, spots: Map<number, Spot>, bounds: Bounds }} Layout
 */

/** @type {ReadonlySet<number>} */
const NO_FOLDS = new Set();

/** Beyond this many branches, the empty ones are drawn as one. A textbook's tree keeps each of its own. */
const MOST_BRANCHES = 4;

/** The empty branches that one leaf, the first, stands for. @param {Scene} scene @param {number[]} branches */
function others({ nodes }, branches) {
  const empty =
    branches.length > MOST_BRANCHES ? branches.filter((id) => nodes[id].stop === "empty branch") : [];
  return empty.length > 1 ? empty : [];
}

/** @param {Scene} scene @param {number[]} [branches] */
function drawnBranches(scene, branches = []) {
  const empty = others(scene, branches);
  return empty.length ? [...branches.filter((id) => !empty.includes(id)), empty[0]] : branches;
}

/** @type {WeakMap<Scene, number[]>} */
const epochs = new WeakMap();

/**
 * The step whose tree is the plan for this one's places: the end of growing, until a branch is raised
 * or the summary closes the gaps that pruning left.
 * @param {Scene} scene @param {number} index
 */
export function planStep(scene, index) {
  let steps = epochs.get(scene);
  if (!steps) {
    const raised = scene.nodes.filter((node) => node.replaces !== null && node.children.length);
    steps = [scene.steps.findLastIndex(grows), ...raised.map((node) => node.born), scene.steps.length - 1];
    steps.sort((a, b) => a - b);
    epochs.set(scene, steps);
  }
  return steps.findLast((step) => step <= index) ?? steps[0];
}

/** `across` is each node's x. @typedef {{ step: number, folded: ReadonlySet<number>, across: Map<number, number>, width: number, levels: number }} Plan */

/** @type {WeakMap<Scene, Plan>} */
const plans = new WeakMap();

/** @param {Scene} scene @param {number} step @param {ReadonlySet<number>} folded @returns {Plan} */
function plan(scene, step, folded) {
  const kept = plans.get(scene);
  if (kept?.step === step && kept.folded === folded) return kept;
  const { root, children } = standingAt(scene, step);
  const arrange = tree()
    .nodeSize([boxOf(scene).width + GAP.across, 1])
    .separation((a, b) => (a.parent === b.parent ? 1 : 1.06));
  const placed = arrange(
    hierarchy(/** @type {unknown} */ (root), (id) =>
      folded.has(Number(id)) ? null : drawnBranches(scene, children.get(Number(id))),
    ),
  );
  const across = new Map(placed.descendants().map((node) => [Number(node.data), node.x]));
  const xs = [...across.values()].sort((a, b) => a - b);
  const width = xs[xs.length - 1] - xs[0] + boxOf(scene).width;
  const made = { step, folded, across, width, levels: placed.height + 1 };
  plans.set(scene, made);
  return made;
}

/** @param {Iterable<Spot>} spots @param {Layout["box"]} box @returns {Bounds} */
export function boundsOf(spots, { width, height }) {
  const bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of spots) {
    bounds.left = Math.min(bounds.left, x - width / 2);
    bounds.right = Math.max(bounds.right, x + width / 2);
    bounds.top = Math.min(bounds.top, y);
    bounds.bottom = Math.max(bounds.bottom, y + height + OVERHANG);
  }
  return bounds;
}

/**
 * @param {Scene} scene @param {number} index The step, from 0.
 * @param {{ standing?: Standing, folded?: ReadonlySet<number>, room?: import("treestep/tree/spacing").Size }} [options]
 *   `folded` is never changed in place. With `room`, the spacing suits a panel of that size.
 * @returns {Layout}
 */
export function layOut(scene, index, { standing = standingAt(scene, index), folded = NO_FOLDS, room } = {}) {
  const box = boxOf(scene);
  const step = scene.steps[index];
  const { across, ...extent } = plan(scene, planStep(scene, index), folded);
  const gap = room ? gapDown(extent, box, room, step.kind === "summary") : GAP.down;
  /** @param {number | null} id @returns {number} */
  const xOf = (id) => (id === null ? 0 : (across.get(id) ?? xOf(scene.nodes[id].replaces)));
  /** @type {Map<number, Spot>} */
  const spots = new Map();
  /** @type {[number, Spot | null][]} */
  const waiting = [[standing.root, null]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [id, parent] = next;
    const below = drawnBranches(scene, standing.children.get(id));
    const merged =
      parent && !scene.nodes[id].samples && others(scene, standing.children.get(parent.id) ?? []).length;
    const edge = merged ? "other" : scene.nodes[id].edge;
    const y = parent ? parent.y + box.height + gap : 0;
    const hidden = folded.has(id) && below.length ? leafCounts(standing).get(id) : 0;
    /** @type {Spot} */
    const spot = { id, edge, x: xOf(id), y, parent, children: [], folded: hidden ?? 0 };
    spots.set(id, spot);
    parent?.children.push(spot);
    if (!spot.folded) for (const child of below.toReversed()) waiting.push([child, spot]);
  }
  if (room && grows(step)) closeUp([...spots.values()], box, room);
  return { scene, box, gap, spots, bounds: boundsOf(spots.values(), box) };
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
