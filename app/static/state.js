// The State that views read, worked out from the few things that actions change.

import { awaitsGuess } from "treestep/guessing";
import { heirAt, standingAt } from "treestep/standing";

/**
 * @typedef {Pick<State, "link" | "scene" | "pointed" | "probe" | "concealed" | "playing" | "awaited"> & {
 *   choice: { column: number, trial?: SceneTrial } | null,
 *   revealed?: SceneStep | null,
 *   systemTheme: State["theme"],
 * }} Facts
 */

/** The reply that is a step's `detail`. @param {Scene} scene @param {number} index @returns {[string, Params]} */
export const detailRequest = (scene, index) =>
  scene.ensemble ? ["stage", { step: index + 1 }] : ["node", { node: scene.steps[index].node }];

/** @param {SceneStep} step @param {SceneNode} node */
function columnOf(step, node) {
  if (step.kind === "candidate") return step.column;
  return step.kind === "split" ? node.column : null;
}

/** A column's best split. A guess at a column is not told which of its splits that is. @param {NodeDetail | null} detail @param {number | null} column @param {boolean} concealed */
function bestOf(detail, column, concealed) {
  const best = detail?.candidates.find((candidate) => candidate.column === column);
  return best && (!concealed || best.question.kind === "categories") ? best : null;
}

/** @param {Facts} facts @param {NodeDetail | null} detail @returns {State} */
export function deriveState({ choice, revealed, systemTheme, ...facts }, detail) {
  const { link, scene } = facts;
  const concealed = facts.concealed || awaitsGuess({ link, scene, revealed });
  const index = link.step - 1;
  const step = scene.steps[index];
  const node = scene.nodes[heirAt(scene, step.node, index)];
  const column = choice?.column ?? (concealed ? null : columnOf(step, node));
  const { theme } = link.view;
  return {
    ...facts,
    concealed,
    index,
    step,
    node,
    standing: standingAt(scene, concealed && step.kind === "split" ? index - 1 : index),
    detail,
    column,
    trial: choice?.trial ?? bestOf(detail, column, concealed),
    trying: choice !== null,
    theme: theme === "light" || theme === "dark" ? theme : systemTheme,
  };
}
