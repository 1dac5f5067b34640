// The listed rows, grouped by the current split.

import { condition } from "treestep/core/format";
import { branchesOf, pathFromRoot } from "treestep/drawing/tree/branches";
import { conditionOf } from "treestep/drawing/tree/drawing";
import { OUT_OF_BAG } from "treestep/ui/members";

/**
 * `node` is set when the group is a node of the tree. An `aside` group is not part of this step.
 * A narrow card shows `brief` for the title.
 * @typedef {{ title: string, brief?: string, full: string, points: number[], counts: number[], node?: number, aside?: boolean }} Group
 */

/** Up to this many rows, the whole table is listed, and the other nodes' rows are dimmed. */
export const SMALL_TABLE = 30;

/** The branch that a value takes, or -1 if C4.5 shares its row among them all. @param {SceneQuestion} question @param {number | null} value */
function branchFor({ kind, threshold, groups, missing }, value) {
  if (kind === "missing") return Number(value === null);
  if (kind !== "threshold") return groups.findIndex((group) => group.includes(value ?? -1));
  return value === null ? (missing ?? -1) : Number(value > (threshold ?? 0));
}

/** In the table's order: a node lists the rows that C4.5 shared out last. @param {Scene} scene @param {number[]} points */
const trainingOnly = ({ points: { parts } }, points) =>
  points.filter((point) => !parts?.[point]).sort((a, b) => a - b);

/** @param {State} state @param {SceneTrial} trial @returns {Group[]} */
function branchGroups({ scene, node, treeAtStep, trying, step }, { question, branches }) {
  const values = scene.points.values[question.column];
  const byBranch = Map.groupBy(trainingOnly(scene, node.points), (point) =>
    branchFor(question, values[point]),
  );
  const children = step.kind === "split" && !trying ? treeAtStep.children.get(node.id) : undefined;
  const groups = branches.map(({ edge, counts }, at) => {
    const title = condition(scene.features[question.column], edge);
    return { title, brief: edge, full: title, counts, points: byBranch.get(at) ?? [], node: children?.[at] };
  });
  const full = "The value is missing: each branch takes a share of the row";
  return [...groups, { title: "missing", full, counts: [], points: byBranch.get(-1) ?? [] }];
}

/** @param {Scene} scene @param {import("treestep/drawing/tree/branches").Branch} branch @returns {Group} */
function nodeGroup(scene, branch) {
  const { id, counts, points } = scene.nodes[branch.id];
  const [, ...below] = pathFromRoot(branch);
  const conditions = below.map((step) => conditionOf(scene, step));
  const [title = "All rows", full] = [conditions.at(-1), conditions.join(" and ")];
  return { title, full, counts, points: trainingOnly(scene, points), node: id };
}

/** @param {State} state @returns {Group[]} */
export function groupRows(state) {
  const { scene, treeAtStep, node, step, trial } = state;
  const small = scene.points.total <= SMALL_TABLE;
  const groups = branchesOf(scene, treeAtStep).flatMap((branch) => {
    if (branch.id !== node.id && (!small || branch.children.length)) return [];
    if (branch.id === node.id && trial) return branchGroups(state, trial);
    const inside = pathFromRoot(branch).some(({ id }) => id === node.id);
    const byLeaf = small && !trial && (step.kind === "summary" || step.kind === "prune");
    if (branch.id === node.id && byLeaf && branch.children.length) return [];
    if (branch.id === node.id) return { ...nodeGroup(scene, branch), brief: small ? undefined : "Here" };
    return inside && !byLeaf ? [] : { ...nodeGroup(scene, branch), aside: !inside };
  });
  const { parts } = scene.points;
  const heldOut = parts ? node.points.filter((point) => parts[point] !== 0) : [];
  const full = "These rows reach the node, but are not used to grow the tree";
  const title = parts?.includes(OUT_OF_BAG) ? "Not drawn" : "Held out";
  groups.push({ title, full, counts: [], points: heldOut, aside: true });
  return groups.filter((group) => group.points.length);
}
