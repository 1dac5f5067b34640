// At the step that prunes a branch, what it cut stays on show as a ghost.

import { keyed, svg } from "lit-html";
import { drawTree } from "treestep/drawing/tree/drawing";
import { offspring } from "treestep/drawing/tree/layout";

/** Whether the step made a leaf of a branch. @param {State} state */
export const cuts = ({ step, node }) =>
  step.kind === "prune" && node.id !== step.node && !node.children.length;

/**
 * @param {import("treestep/drawing/tree/layout").Layout} before The tree a step earlier.
 * @param {import("treestep/drawing/tree/layout").Spot} top The node that was pruned.
 * @param {import("treestep/drawing/tree/drawing").Look} look
 */
export function drawGhost(before, top, { index, within }) {
  const [, ...below] = offspring(top);
  const spots = new Map(below.map((spot) => [spot.id, spot]));
  const ghost = drawTree({ ...before, spots }, { index, within });
  return keyed(index, svg`<g class="cut" aria-hidden="true">${ghost}</g>`);
}
