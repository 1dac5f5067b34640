// At the step that prunes a subtree, the removed nodes are still drawn, faded.

import { keyed, svg } from "lit-html";
import { descendants } from "treestep/drawing/tree/branches";
import { drawTree } from "treestep/drawing/tree/drawing";

/** Whether the step made a leaf of a branch. @param {State} state */
export const prunes = ({ step, node }) =>
  step.kind === "prune" && node.id !== step.node && !node.children.length;

/**
 * @param {import("treestep/drawing/tree/layout").Layout} before The tree a step earlier.
 * @param {import("treestep/drawing/tree/layout").Vertex} top The node that was pruned.
 * @param {number} index The step.
 * @param {import("treestep/drawing/tree/drawing").DrawOptions} options
 */
export function drawPruned(before, top, index, { within }) {
  const [, ...below] = descendants(top);
  const vertices = new Map(below.map((vertex) => [vertex.id, vertex]));
  const removed = drawTree({ ...before, vertices }, { within });
  return keyed(index, svg`<g class="cut" aria-hidden="true">${removed}</g>`);
}
