// With `guess` in the link, each node's winner is hidden until Next reveals it.

import { isGrowthStep } from "treestep/core/timeline";

/** @import { BaseState } from "treestep/core/state" */

/** Whether a step scores a column or names the winner. @param {SceneStep} [step] */
export const isScoringStep = (step) => step?.kind === "candidate" || step?.kind === "split";

/** Whether the winner is still to be guessed. @param {Pick<BaseState, "link" | "scene" | "revealed">} base */
export function awaitsGuess({ link, scene: { steps }, revealed }) {
  const [step, next] = [steps[link.step - 1], steps[link.step]];
  const leadsUp = step.kind === "node" && isScoringStep(next) && next.node === step.node;
  return Boolean(link.view.guess) && (leadsUp || (isScoringStep(step) && revealed?.node !== step.node));
}

/** Whether anything that shows later steps must be hidden. @param {State} state */
export const hidesAhead = ({ link, concealed, step }) =>
  concealed || (Boolean(link.view.guess) && isGrowthStep(step));

/** Whether Next reveals the winner instead of moving on. @param {State} state */
export const nextReveals = ({ link, concealed, step }) =>
  Boolean(link.view.guess) && concealed && isScoringStep(step);

/**
 * Which step's winner stays revealed after a move. Going back keeps it revealed; a node's first step hides it again.
 * @param {State} from @param {SceneStep} to @param {boolean} backwards
 */
export const revealedAfter = ({ step, concealed }, to, backwards) =>
  isScoringStep(to) && (to.node === step.node ? isScoringStep(step) && !concealed : backwards) ? to : null;
