// The listed rows, grouped by the current split.

import { condition } from "treestep/core/format";
import { conditionOf } from "treestep/drawing/tree/drawing";
import { layOut, pathFromRoot } from "treestep/drawing/tree/layout";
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

/** @param {Scene} scene @param {import("treestep/drawing/tree/layout").Vertex} vertex @returns {Group} */
function nodeGroup(scene, vertex) {
  const { id, counts, points } = scene.nodes[vertex.id];
  const [, ...below] = pathFromRoot(vertex);
  const conditions = below.map((step) => conditionOf(scene, step));
  const [title = "All rows", full] = [conditions.at(-1), conditions.join(" and ")];
  return { title, full, counts, points: trainingOnly(scene, points), node: id };
}

/** @param {State} state @returns {Group[]} */
export function groupRows(state) {
  const { scene, index, treeAtStep, node, step, trial } = state;
  const small = scene.points.total <= SMALL_TABLE;
  const groups = [...layOut(scene, index, { treeAtStep }).vertices.values()].flatMap((vertex) => {
    if (vertex.id !== node.id && (!small || vertex.children.length)) return [];
    if (vertex.id === node.id && trial) return branchGroups(state, trial);
    const inside = pathFromRoot(vertex).some(({ id }) => id === node.id);
    const byLeaf = small && !trial && (step.kind === "summary" || step.kind === "prune");
    if (vertex.id === node.id && byLeaf && vertex.children.length) return [];
    if (vertex.id === node.id) return { ...nodeGroup(scene, vertex), brief: small ? undefined : "Here" };
    return inside && !byLeaf ? [] : { ...nodeGroup(scene, vertex), aside: !inside };
  });
  const { parts } = scene.points;
  const heldOut = parts ? node.points.filter((point) => parts[point] !== 0) : [];
  const full = "These rows reach the node, but are not used to grow the tree";
  const title = parts?.includes(OUT_OF_BAG) ? "Not drawn" : "Held out";
  groups.push({ title, full, counts: [], points: heldOut, aside: true });
  return groups.filter((group) => group.points.length);
}
