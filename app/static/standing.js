// The tree as it stands at a step, read off the steps at which each node is made, decided and replaced.

/** @typedef {{ shapes: Int32Array, heirs: Map<number, SceneNode[]>, kept: Map<number, Standing> }} Timeline */

const STANDINGS_KEPT = 16;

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
    timeline = { shapes, heirs: Map.groupBy(made, (node) => node.replaces ?? 0), kept: new Map() };
    timelines.set(scene, timeline);
  }
  return timeline;
}

/** The node that stands in a node's place at a step: itself, until pruning replaces it. @param {Scene} scene @param {number} id @param {number} index @returns {number} */
export function heirAt(scene, id, index) {
  const heir = timelineOf(scene)
    .heirs.get(id)
    ?.find((node) => node.born <= index);
  return heir ? heirAt(scene, heir.id, index) : id;
}

/** What a node is after a step (from 0). Every panel goes by this. @param {SceneNode} node @param {number} index */
export function statusAt({ decided, children }, index) {
  if (decided > index) return "waiting";
  return children.length ? "split" : "leaf";
}

/** @param {Scene} scene @param {number} index @returns {Standing} */
function walk(scene, index) {
  const root = heirAt(scene, 0, index);
  const nodes = [root];
  const children = new Map();
  for (const id of nodes) {
    const node = scene.nodes[id];
    if (statusAt(node, index) !== "split") continue;
    const below = node.children.map((child) => heirAt(scene, child, index));
    children.set(id, below);
    for (const child of below) nodes.push(child);
  }
  return { root, nodes, children };
}

/** The tree after a step (from 0); -1 is the root alone. @param {Scene} scene @param {number} index */
export function standingAt(scene, index) {
  const { shapes, kept } = timelineOf(scene);
  const shape = shapes[index] ?? -1;
  const standing = kept.get(shape) ?? walk(scene, shape);
  kept.delete(shape);
  kept.set(shape, standing);
  if (kept.size > STANDINGS_KEPT) kept.delete(kept.keys().next().value ?? 0);
  return standing;
}

/** A node and everything on show below it, parents first. @param {Standing} standing @param {number} id */
export function branchOf(standing, id) {
  const nodes = [id];
  for (const node of nodes) nodes.push(...(standing.children.get(node) ?? []));
  return nodes;
}

/** @type {WeakMap<Standing, Set<number>>} */
const decisive = new WeakMap();

/** The splits below which the prediction is not the same everywhere. @param {Scene} scene @param {Standing} standing */
export function decisiveSplits({ nodes }, standing) {
  const found = decisive.get(standing) ?? new Set();
  if (decisive.has(standing)) return found;
  for (const id of standing.nodes.toReversed()) {
    const below = standing.children.get(id) ?? [];
    if (below.some((child) => found.has(child) || nodes[child].prediction !== nodes[id].prediction))
      found.add(id);
  }
  decisive.set(standing, found);
  return found;
}

/** @type {WeakMap<Standing, Map<number, number>>} */
const counted = new WeakMap();

/** How many leaves each node has at or below it. @param {Standing} standing */
export function leafCounts(standing) {
  let leaves = counted.get(standing);
  if (!leaves) {
    leaves = new Map();
    for (const id of standing.nodes.toReversed()) {
      let sum = 0;
      for (const child of standing.children.get(id) ?? []) sum += leaves.get(child) ?? 0;
      leaves.set(id, sum || 1);
    }
    counted.set(standing, leaves);
  }
  return leaves;
}
