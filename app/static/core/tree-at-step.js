// The tree as it stands at a step, read off the steps at which each node is made, decided and replaced.

/** @typedef {{ shapes: Int32Array, replacements: Map<number, SceneNode[]>, kept: Map<number, TreeAtStep> }} Timeline */

const TREES_KEPT = 16;

/** @type {WeakMap<Scene, Timeline>} */
const timelines = new WeakMap();

/** @param {Scene} scene */
function timelineOf(scene) {
  let timeline = timelines.get(scene);
  if (!timeline) {
    let latest = -1;
    const shapes = Int32Array.from(scene.steps, (step, index) => {
      if (step.reshapes) latest = index;
      return latest;
    });
    const made = scene.nodes.filter((node) => node.replaces !== null);
    timeline = { shapes, replacements: Map.groupBy(made, (node) => node.replaces ?? 0), kept: new Map() };
    timelines.set(scene, timeline);
  }
  return timeline;
}

/** The node that stands in a node's place at a step: itself, until pruning replaces it. @param {Scene} scene @param {number} id @param {number} index @returns {number} */
export function replacementAt(scene, id, index) {
  const replacement = timelineOf(scene)
    .replacements.get(id)
    ?.find((node) => node.born <= index);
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
  const { shapes, kept } = timelineOf(scene);
  const shape = shapes[index] ?? -1;
  const treeAtStep = kept.get(shape) ?? walk(scene, shape);
  kept.delete(shape);
  kept.set(shape, treeAtStep);
  if (kept.size > TREES_KEPT) kept.delete(kept.keys().next().value ?? 0);
  return treeAtStep;
}

/** A node and everything on show below it, parents first. @param {TreeAtStep} treeAtStep @param {number} id */
export function branchOf(treeAtStep, id) {
  const nodes = [id];
  for (const node of nodes) nodes.push(...(treeAtStep.children.get(node) ?? []));
  return nodes;
}

/** @type {WeakMap<TreeAtStep, Set<number>>} */
const decisive = new WeakMap();

/** The splits below which the prediction is not the same everywhere. @param {Scene} scene @param {TreeAtStep} treeAtStep */
export function decisiveSplits({ nodes }, treeAtStep) {
  const found = decisive.get(treeAtStep) ?? new Set();
  if (decisive.has(treeAtStep)) return found;
  for (const id of treeAtStep.nodes.toReversed()) {
    const below = treeAtStep.children.get(id) ?? [];
    if (below.some((child) => found.has(child) || nodes[child].prediction !== nodes[id].prediction))
      found.add(id);
  }
  decisive.set(treeAtStep, found);
  return found;
}

/** @type {WeakMap<TreeAtStep, Map<number, number>>} */
const counted = new WeakMap();

/** How many leaves each node has at or below it. @param {TreeAtStep} treeAtStep */
export function leafCounts(treeAtStep) {
  let leaves = counted.get(treeAtStep);
  if (!leaves) {
    leaves = new Map();
    for (const id of treeAtStep.nodes.toReversed()) {
      let sum = 0;
      for (const child of treeAtStep.children.get(id) ?? []) sum += leaves.get(child) ?? 0;
      leaves.set(id, sum || 1);
    }
    counted.set(treeAtStep, leaves);
  }
  return leaves;
}
