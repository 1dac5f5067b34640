// With `guess` in the link, each node's winner is hidden until Next reveals it.

import { grows } from "treestep/core/timeline";

/** @import { Facts } from "treestep/core/state" */

/** Whether a step scores a column or names the winner. @param {SceneStep} [step] */
export const tells = (step) => step?.kind === "candidate" || step?.kind === "split";

/** Whether the winner is still to be guessed. @param {Pick<Facts, "link" | "scene" | "revealed">} facts */
export function awaitsGuess({ link, scene: { steps }, revealed }) {
  const [step, next] = [steps[link.step - 1], steps[link.step]];
  const leadsUp = step.kind === "node" && tells(next) && next.node === step.node;
  return Boolean(link.view.guess) && (leadsUp || (tells(step) && revealed?.node !== step.node));
}

/** Whether anything that tells of coming steps must stay out of sight. @param {State} state */
export const hidesAhead = ({ link, concealed, step }) =>
  concealed || (Boolean(link.view.guess) && grows(step));

/** Whether Next reveals the winner instead of moving on. @param {State} state */
export const nextReveals = ({ link, concealed, step }) =>
  Boolean(link.view.guess) && concealed && tells(step);

/**
 * What stays revealed after a move. Going back shows what the room has seen; a node's first step asks again.
 * @param {State} from @param {SceneStep} to @param {boolean} backwards
 */
export const revealedAfter = ({ step, concealed }, to, backwards) =>
  tells(to) && (to.node === step.node ? tells(step) && !concealed : backwards) ? to : null;
