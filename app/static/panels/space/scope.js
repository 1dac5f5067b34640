// Whose rows the plot holds, and on which two columns. It goes inside a node that other columns divide.

import { memoize } from "treestep/core/cache";
import { hidesAhead } from "treestep/core/guessing";
import { isGrowthStep } from "treestep/core/timeline";
import { branchOf, treeAt } from "treestep/core/tree-at-step";
import { TARGET } from "treestep/drawing/axes";
import { pathTo } from "treestep/drawing/nodes";

/** The changes to the view that let the plot follow the node. */
export const UNFIXED = { x: "", y: "", follow: "" };

/** @param {State} state */
export const axesAreFixed = ({ link }) => Boolean(link.view.x || link.view.y);

/** The row in Predict, if the plot shows one tree's slice through it. @param {State} state */
export const sliceOf = ({ scene, probe }) => (scene.features.length > 2 && probe?.branches) || null;

/** The change to the view that goes inside a node. It lasts for this step. @param {State} state @param {number} node */
export const insideView = ({ link }, node) => ({ inside: `${node}:${link.step}` });

/** @param {State} state @param {TreeAtStep} tree */
function chosenNode({ link }, tree) {
  const [node, step] = (link.view.inside ?? "").split(":").map(Number);
  return step === link.step && tree.nodes.includes(node) ? node : null;
}

/**
 * @param {State} state
 * @param {boolean} [mayFollow] Whether the step may change the scope.
 * @returns {Scope}
 */
export function scopeOf(state, mayFollow = true) {
  const { scene, link, step, trying } = state;
  const { root } = state.treeAtStep;
  if (scene.features.length === 1) return { node: root, columns: [0, TARGET], trail: [root] };
  const tree = rankedTree(state);
  const whole = scene.features.length === 2 || scene.ensemble || sliceOf(state);
  const chosen = whole ? null : chosenNode(state, state.treeAtStep);
  const follows = mayFollow && !whole && chosen === null && !axesAreFixed(state) && step.kind !== "summary";
  const scope = descend(scene, tree, chosen ?? (follows ? state.node.id : root), chosen !== null);
  const columns = withChosenColumns(state, scope.columns);
  if (!mayFollow || chosen !== null || !(link.view.follow || (trying && follows)))
    return { ...scope, columns };
  const followed = followSplit(state, columns);
  if (!follows) return { ...scope, columns: followed };
  if (!link.view.follow && followed.every((column) => columns.includes(column))) return scope;
  const node = highestExactNode(scene, state.node.id, followed);
  const above = pathTo(scene, node);
  const trail = [...new Set([...scope.trail.filter((id) => above.includes(id)), node])];
  return { node, columns: followed, trail };
}

const grownTree = memoize((/** @type {Scene} */ scene) =>
  treeAt(scene, scene.steps.findLastIndex(isGrowthStep)),
);

/**
 * The tree whose splits choose the axes. It runs ahead of the growth, so that the axes stay still,
 * unless that would reveal a split that is still to be guessed.
 * @param {State} state
 */
function rankedTree(state) {
  const { scene, step, index, treeAtStep } = state;
  if (step.kind === "prune") return treeAt(scene, index - 1);
  return isGrowthStep(step) && !hidesAhead(state) ? grownTree(scene) : treeAtStep;
}

/**
 * Go down to a node, and inside each node on the way that the axes so far cannot show.
 * @param {Scene} scene @param {TreeAtStep} tree @param {number} last @param {boolean} intoLast
 * @returns {Scope}
 */
function descend(scene, tree, last, intoLast) {
  const [root, ...below] = pathTo(scene, last);
  const [x, y] = scene.ensemble
    ? new Set([...scene.ensemble.axes, 0, 1])
    : rankColumns(scene, tree, root, []);
  /** @type {Scope} */
  let scope = { node: root, columns: [x, y], trail: [root] };
  for (const id of below) {
    const { columns, trail } = scope;
    const bound = /** @type {Bound} */ (scene.bounds[id]);
    const splitsOffAxes = tree.children.has(id) && !columns.includes(Number(scene.nodes[id].column));
    // Rows that lack an axis's value have no place on it.
    const hasNoPlace = bound.categories?.length === 0;
    // A large table's sample may hold none of a node's rows.
    const needed = (splitsOffAxes || hasNoPlace) && scene.nodes[id].points.length > 0;
    if (!needed && !(intoLast && id === last)) continue;
    const ranked = rankColumns(scene, tree, id, [bound.column, ...columns]);
    scope = { node: id, columns: keepSides(ranked, columns), trail: [...trail, id] };
  }
  return scope;
}

const rankings = memoize((/** @type {TreeAtStep} */ _) => /** @type {Map<number, number[]>} */ (new Map()));

/** The columns that are split on at or below a node, the largest split's first. @param {Scene} scene @param {TreeAtStep} tree @param {number} id */
export function columnsBelow(scene, tree, id) {
  const known = rankings(tree).get(id);
  if (known) return known;
  const splits = branchOf(tree, id).flatMap((node) => (tree.children.has(node) ? scene.nodes[node] : []));
  splits.sort((a, b) => b.samples - a.samples || a.id - b.id);
  const columns = [...new Set(splits.map(({ column }) => Number(column)))];
  rankings(tree).set(id, columns);
  return columns;
}

/**
 * A node's own column, then the one that matters most below it, or else one that varies among its rows.
 * A column that most of the rows lack would hide them, so it is passed over.
 * @param {Scene} scene @param {TreeAtStep} tree @param {number} id @param {number[]} preferred
 */
function rankColumns(scene, tree, id, preferred) {
  if (scene.features.length === 2) return [0, 1];
  const { points } = scene.nodes[id];
  const knownValues = (/** @type {number} */ column) =>
    points.map((point) => scene.points.values[column][point]).filter((value) => value !== null);
  const below = columnsBelow(scene, tree, id);
  const spare = [...below, ...preferred, ...scene.features.keys()];
  const found = new Set(below.slice(0, 1));
  for (const column of spare) {
    if (found.size === 2) break;
    const known = knownValues(column);
    if (2 * known.length >= points.length && (below.includes(column) || new Set(known).size > 1))
      found.add(column);
  }
  return [...new Set([...found, ...spare])];
}

/** A column that is on an axis already stays there. @param {Iterable<number>} columns @param {[number, number]} before @returns {[number, number]} */
function keepSides([first, second], [x, y]) {
  return first === y || second === x ? [second, first] : [first, second];
}

/** @param {State} state @param {[number, number]} ranked @returns {[number, number]} */
function withChosenColumns({ scene, link }, ranked) {
  const [x, y] = ["x", "y"].map((key) => scene.features.findIndex(({ name }) => name === link.view[key]));
  const spare = ranked.filter((column) => column !== x && column !== y);
  return [x < 0 ? spare[0] : x, y < 0 || y === x ? spare[x < 0 ? 1 : 0] : y];
}

/** The current split's column, and the last other column on its path. @param {State} state @param {[number, number]} columns */
function followSplit({ scene, node, trial, concealed, trying }, columns) {
  const wanted = new Set(trial && (trying || !concealed) ? [trial.question.column] : []);
  if (trying && columns.some((column) => wanted.has(column))) return columns;
  for (let at = node; at.parent !== null && wanted.size < 2; at = scene.nodes[at.parent]) {
    wanted.add(/** @type {Bound} */ (scene.bounds[at.id]).column);
  }
  return keepSides([...wanted, ...columns.filter((column) => !wanted.has(column))], columns);
}

/** The highest node from which only these columns lead down to a node. @param {Scene} scene @param {number} id @param {number[]} columns */
function highestExactNode({ nodes, bounds }, id, columns) {
  let top = id;
  while (columns.includes(bounds[top]?.column ?? TARGET)) top = Number(nodes[top].parent);
  return top;
}
