// The newest tree, drawn as far down as can be read.

import { stillTree } from "treestep/drawing/tree/drawing";
import { fitTree } from "treestep/drawing/tree/fitting";

/** A scene of one step, in which the nodes whose branches were not sent are still undecided. @param {Scene} scene @param {Stage} stage @returns {Scene} */
function sceneOf(scene, { nodes, residuals }) {
  const isCut = (/** @type {Stage["nodes"][number]} */ node) =>
    node.children.some((child) => child >= nodes.length);
  /** @type {Partial<Scene>} */
  const fitting = residuals
    ? { task: "regression", classes: [], points: { ...scene.points, target: residuals } }
    : {};
  return {
    ...scene,
    ...fitting,
    nodes: nodes.map((node) => ({ ...node, born: 0, opened: 0, decided: isCut(node) ? 1 : 0, points: [] })),
    steps: [{ kind: "summary", node: 0, column: null, text: [], reshapes: true }],
  };
}

/** @param {Scene} scene @param {Stage} stage @param {import("treestep/drawing/tree/scales").Size} room @param {string} label */
export function portrait(scene, stage, room, label) {
  const layout = fitTree(sceneOf(scene, stage), 0, room, { glance: true });
  for (const spot of layout.spots.values())
    if (!spot.children.length && stage.nodes[spot.id].children.length) spot.folded = Infinity;
  return stillTree(layout, { index: 0 }, label);
}
