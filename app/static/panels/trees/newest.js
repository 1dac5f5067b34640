// A static picture of the newest tree, down to the depth that stays readable.

import { staticTree } from "treestep/drawing/tree/drawing";
import { fitTree } from "treestep/drawing/tree/fitting";

/** A scene of one step, in which the nodes whose branches were not sent are still undecided. @param {Scene} scene @param {Stage} stage @returns {Scene} */
function sceneOf(scene, { nodes, residuals }) {
  const undecided = nodes.map(({ children }) => children.some((child) => child >= nodes.length));
  /** @type {Partial<Scene>} */
  const fitting = residuals
    ? { task: "regression", classes: [], points: { ...scene.points, target: residuals } }
    : {};
  return {
    ...scene,
    ...fitting,
    nodes: nodes.map((node, id) => ({
      ...node,
      born: 0,
      opened: 0,
      decided: Number(undecided[id]),
      points: [],
    })),
    steps: [{ kind: "summary", node: 0, column: null, text: [], reshapes: true }],
  };
}

/** @param {Scene} scene @param {Stage} stage @param {Size} room @param {string} label */
export function newestTree(scene, stage, room, label) {
  const layout = fitTree(sceneOf(scene, stage), 0, room, { isStatic: true });
  return staticTree(layout, {}, label);
}
