// The finished tree's tidy (Reingold–Tilford) layout. Every step takes its positions from it, so no node moves.

import { hierarchy, tree } from "d3";
import { memoize } from "treestep/core/cache";
import { isGrowthStep } from "treestep/core/timeline";
import { treeAt } from "treestep/core/tree-at-step";

/** @import { Box } from "treestep/drawing/tree/box" */

/** Beyond this many branches, the empty ones are drawn as one. The engine has the same limit. */
const MOST_VALUES_WITH_EMPTY_BRANCHES = 8;
/** No panel holds more nodes than this. */
export const MOST_IN_A_PANEL = 200;
/** Even a phone has room for a tree of this width. */
const NARROW_PANEL = 340;
/** About half the width of a leaf's reason. */
const REASON_REACH = 20;
/** The least distance from a leaf to its neighbour's nearest child, so that the child does not look like the leaf's. */
const CLEARANCE = 72;

/** A node's branches as they are drawn, each with its condition. @param {Scene} scene @param {number[]} [branches] */
export function drawnBranches({ nodes }, branches = []) {
  const all = branches.map((id) => ({ id, edge: nodes[id].edge }));
  if (all.length <= MOST_VALUES_WITH_EMPTY_BRANCHES) return all;
  const empty = all.filter(({ id }) => nodes[id].stop === "empty branch");
  if (empty.length < 2) return all;
  return [...all.filter((branch) => !empty.includes(branch)), { id: empty[0].id, edge: "other" }];
}

const layoutSteps = memoize((/** @type {Scene} */ { nodes, steps }) => {
  const raised = nodes.filter((node) => node.replaces !== null && node.children.length);
  return [steps.findLastIndex(isGrowthStep), ...raised.map((node) => node.born), steps.length - 1].sort(
    (a, b) => a - b,
  );
});

/**
 * The step whose tree gives this step its positions: the last step of growing, until pruning raises a
 * subtree or the summary closes the gaps that pruning left.
 * @param {Scene} scene @param {number} index
 */
export function layoutStep(scene, index) {
  const steps = layoutSteps(scene);
  return steps.findLast((step) => step <= index) ?? steps[0];
}

/** `left` and `right` are its outermost edges. @typedef {{ step: number, xOf(id: number): number, left: number, right: number, levels: number }} TidyLayout */

/**
 * @param {import("d3").HierarchyNode<unknown>} root @param {Box} box
 * @param {(id: number) => number} reachOf How far a node's edges reach to each side. They should not run under a leaf's reason.
 */
function tidy(root, box, reachOf) {
  const placed = tree()
    .nodeSize([1, 1])
    .separation((a, b) => {
      const [leaf, other] = a.children ? [b, a] : [a, b];
      const apart = box.width(a.depth) + box.across;
      const reach = leaf.children ? 0 : reachOf(Number(other.data));
      return reach + REASON_REACH > apart ? reach + CLEARANCE : apart;
    })(root);
  const across = new Map();
  let [left, right] = [0, 0];
  for (const { data, x, depth } of placed.descendants()) {
    across.set(data, x);
    [left, right] = [Math.min(left, x - box.width(depth) / 2), Math.max(right, x + box.width(depth) / 2)];
  }
  return { across, left, right };
}

/** @param {Scene} scene @param {number} step @param {Box} box @returns {TidyLayout} */
function computeLayout(scene, step, box) {
  const { root, children, nodes } = treeAt(scene, step);
  const below = (/** @type {unknown} */ id) =>
    drawnBranches(scene, children.get(Number(id))).map((branch) => branch.id);
  const placed = hierarchy(/** @type {unknown} */ (root), below);
  const tight = tidy(placed, box, () => 0);
  /** @param {number} id */
  const reachOf = (id) =>
    Math.max(0, ...below(id).map((end) => tight.across.get(end) - tight.across.get(id)));
  const clear = nodes.length <= MOST_IN_A_PANEL ? tidy(placed, box, reachOf) : tight;
  const maxWidth = Math.max(tight.right - tight.left + 1, NARROW_PANEL);
  const { across, left, right } = clear.right - clear.left < maxWidth ? clear : tight;
  /** @param {number | null} id @returns {number} */
  const xOf = (id) => (id === null ? 0 : (across.get(id) ?? xOf(scene.nodes[id].replaces)));
  return { step, xOf, left, right, levels: placed.height + 1 };
}

/** @type {WeakMap<Box, TidyLayout>} */
const cache = new WeakMap();

/** @param {Scene} scene @param {number} index @param {Box} box */
export function tidyLayoutOf(scene, index, box) {
  const [step, kept] = [layoutStep(scene, index), cache.get(box)];
  const tidyLayout = kept?.step === step ? kept : computeLayout(scene, step, box);
  cache.set(box, tidyLayout);
  return tidyLayout;
}
