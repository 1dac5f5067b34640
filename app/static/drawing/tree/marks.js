// What the step and the pointer single out in the tree.

import { branchOf } from "treestep/core/tree-at-step";
import { lineage, offspring } from "treestep/drawing/tree/layout";

/** @import { Layout, Spot } from "treestep/drawing/tree/layout" */

const MOST_POINTS_TRACED = 20;

/** A node's spot, or that of the folded node or the "other" leaf that stands for it. @param {Layout} layout @param {TreeAtStep} treeAtStep @param {number} id */
export function spotFor({ scene, spots }, treeAtStep, id) {
  const { parent, samples } = scene.nodes[id];
  return (
    spots.get(id) ??
    [...spots.values()].find((spot) => spot.folded && branchOf(treeAtStep, spot.id).includes(id)) ??
    (samples ? undefined : spots.get(parent ?? 0)?.children.at(-1))
  );
}

/** @param {Iterable<Spot>} spots */
const idsOf = (spots) => new Set(Array.from(spots, (spot) => spot.id));

/** The nodes below a spot at which points end up. @param {Scene} scene @param {Spot} spot @param {number[]} points @returns {Spot[]} */
function homesOf(scene, spot, points) {
  const below = spot.children.filter(({ id }) =>
    points.some((point) => scene.nodes[id].points.includes(point)),
  );
  return below.length ? below.flatMap((child) => homesOf(scene, child, points)) : [spot];
}

/** @param {Layout} layout @param {State} state */
function pointedAt(layout, { pointed, treeAtStep }) {
  if (!pointed) return [];
  if (pointed.node !== null) return [spotFor(layout, treeAtStep, pointed.node) ?? []].flat();
  const [root] = layout.spots.values();
  return pointed.points.length
    ? homesOf(layout.scene, root, pointed.points.slice(0, MOST_POINTS_TRACED))
    : [];
}

/** The nodes that take each CSS class. @param {Layout} layout @param {State} state @param {Spot | null} current */
export function marksOf(layout, state, current) {
  const { step, probe } = state;
  const made = current && step.kind === "split" ? current.children : [];
  return {
    current: idsOf(current ? [current] : []),
    trail: idsOf(current ? [...lineage(current), ...made] : []),
    judged: idsOf(current && step.kind === "prune" ? offspring(current) : []),
    lit: idsOf(pointedAt(layout, state)),
    probed: new Set(probe?.path),
  };
}

/** What the open node and the one after it say while they wait. @param {State} state */
export function titlesOf({ scene, index, step, column, concealed }) {
  const titles = new Map();
  const next = scene.steps[Math.max(scene.nodes[step.node].decided, index) + 1];
  // Under best-first growth, the node that comes next would give its gain away.
  if (next && !concealed) titles.set(next.node, "next");
  titles.set(step.node, column === null ? "split?" : `${scene.features[column].name}?`);
  return titles;
}
