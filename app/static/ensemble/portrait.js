// The newest tree, drawn as far down as can be read.

import { html } from "lit-html";
import { drawTree, viewBoxOf } from "treestep/tree/drawing";
import { layOut } from "treestep/tree/layout";

/** @typedef {{ width: number, height: number }} Room */

const SMALLEST = 0.42;
const DISTANT = 0.7;
const DISTANT_TYPE = 10.5;

/** A scene of one step, in which the nodes whose branches are not shown are still undecided. @param {Scene} scene @param {Stage} stage @param {number} depth @returns {Scene} */
function cutAt(scene, { nodes, residuals }, depth) {
  const isCut = (/** @type {Stage["nodes"][number]} */ node) =>
    node.children.length && (node.depth >= depth || node.children.some((child) => child >= nodes.length));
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

/** @param {Scene} scene @param {Room} room */
function fit(scene, room) {
  const layout = layOut(scene, 0);
  const { left, top, right, bottom } = layout.bounds;
  const [width, height] = [right - left + 8, bottom - top + 8];
  const scale = Math.min(room.width / width, room.height / height, 1.1);
  return { layout, scale, width: width * scale, height: height * scale };
}

/** @param {Scene} scene @param {Stage} stage @param {Room} room @param {string} label */
export function portrait(scene, stage, room, label) {
  let depth = Math.min(stage.nodes[stage.nodes.length - 1].depth, 4);
  let fitted = fit(cutAt(scene, stage, depth), room);
  while (fitted.scale < SMALLEST && depth > 1) fitted = fit(cutAt(scene, stage, --depth), room);
  const { layout, scale, width, height } = fitted;
  const titles = new Map(stage.nodes.map(({ id, column }) => [id, `${scene.features[column ?? 0].name} …`]));
  const distant = scale < DISTANT ? Math.min(2 * Math.round(DISTANT_TYPE / scale / 2), 30) : undefined;
  return html`<svg class="tree ${distant ? "small-print" : ""}" role="img" aria-label=${label} viewBox=${viewBoxOf(layout)} width=${width} height=${height}>
    ${drawTree(layout, { index: 0, titles, distant })}</svg>`;
}
