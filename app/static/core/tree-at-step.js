// The tree as it stands at a step, worked out from the steps at which each node is made, decided and replaced.

import { keepLatest, memoize } from "treestep/core/cache";

const TREES_KEPT = 16;

/** `shapes` holds, for each step, the last step that changed the tree's shape. */
const stepIndexOf = memoize((/** @type {Scene} */ scene) => {
  let latest = -1;
  const shapes = Int32Array.from(scene.steps, (step, index) => {
    if (step.reshapes) latest = index;
    return latest;
  });
  const made = scene.nodes.filter((node) => node.replaces !== null);
  /** @type {Map<number, TreeAtStep>} */
  const kept = new Map();
  return { shapes, replacements: Map.groupBy(made, (node) => node.replaces ?? 0), kept };
});

/** The node in a node's place at a step: itself, until pruning replaces it. @param {Scene} scene @param {number} id @param {number} index @returns {number} */
export function replacementAt(scene, id, index) {
  const { replacements } = stepIndexOf(scene);
  const replacement = replacements.get(id)?.find((node) => node.born <= index);
  return replacement ? replacementAt(scene, replacement.id, index) : id;
}

/** What a node is after a step (from 0). Every panel goes by this. @param {SceneNode} node @param {number} index */
export function statusAt({ decided, children }, index) {
  if (decided > index) return "waiting";
  return children.length ? "split" : "leaf";
}

/** @param {Scene} scene @param {number} index @returns {TreeAtStep} */
function walk(scene, index) {
  const root = replacementAt(scene, 0, index);
  const nodes = [root];
  const children = new Map();
  for (const id of nodes) {
    const node = scene.nodes[id];
    if (statusAt(node, index) !== "split") continue;
    const below = node.children.map((child) => replacementAt(scene, child, index));
    children.set(id, below);
    for (const child of below) nodes.push(child);
  }
  return { root, nodes, children };
}

/** The tree after a step (from 0); -1 is the root alone. @param {Scene} scene @param {number} index */
export function treeAt(scene, index) {
  const { shapes, kept } = stepIndexOf(scene);
  const shape = shapes[index] ?? -1;
  return keepLatest(kept, shape, kept.get(shape) ?? walk(scene, shape), TREES_KEPT);
}

/** A node and everything on show below it, parents first. @param {TreeAtStep} tree @param {number} id */
export function branchOf(tree, id) {
  const nodes = [id];
  for (const node of nodes) nodes.push(...(tree.children.get(node) ?? []));
  return nodes;
}

/** @type {WeakMap<TreeAtStep, Set<number>>} */
const decisive = new WeakMap();

/** The splits below which the prediction is not the same everywhere. @param {Scene} scene @param {TreeAtStep} tree */
export function decisiveSplits({ nodes }, tree) {
  const found = decisive.get(tree) ?? new Set();
  if (decisive.has(tree)) return found;
  for (const id of tree.nodes.toReversed()) {
    const below = tree.children.get(id) ?? [];
    if (below.some((child) => found.has(child) || nodes[child].prediction !== nodes[id].prediction))
      found.add(id);
  }
  decisive.set(tree, found);
  return found;
}

/** How many leaves each node has at or below it. */
export const leafCounts = memoize((/** @type {TreeAtStep} */ tree) => {
  /** @type {Map<number, number>} */
  const leaves = new Map();
  for (const id of tree.nodes.toReversed()) {
    let sum = 0;
    for (const child of tree.children.get(id) ?? []) sum += leaves.get(child) ?? 0;
    leaves.set(id, sum || 1);
  }
  return leaves;
});
