// The State that views read, worked out from the few things that actions change.

import { heirAt, standingAt } from "treestep/standing";

/**
 * @typedef {Pick<State, "link" | "scene" | "pointed" | "probe" | "concealed" | "playing"> & {
 *   choice: { column: number, trial?: SceneTrial } | null,
 *   systemTheme: State["theme"],
 * }} Facts
 */

/** @param {SceneStep} step @param {SceneNode} node */
function columnOf(step, node) {
  if (step.kind === "candidate") return step.column;
  return step.kind === "split" ? node.column : null;
}

/** @param {Facts} facts @param {NodeDetail | null} detail @returns {State} */
export function deriveState({ choice, systemTheme, ...facts }, detail) {
  const { link, scene, concealed } = facts;
  const index = link.step - 1;
  const step = scene.steps[index];
  const node = scene.nodes[heirAt(scene, step.node, index)];
  const column = choice?.column ?? (concealed ? null : columnOf(step, node));
  const { theme } = link.view;
  return {
    ...facts,
    index,
    step,
    node,
    standing: standingAt(scene, concealed && step.kind === "split" ? index - 1 : index),
    detail,
    column,
    trial: choice?.trial ?? detail?.candidates.find((candidate) => candidate.column === column) ?? null,
    trying: choice !== null,
    theme: theme === "light" || theme === "dark" ? theme : systemTheme,
  };
}
