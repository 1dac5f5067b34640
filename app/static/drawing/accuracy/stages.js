// The accuracy reply at one step.

import { percent, score } from "treestep/core/format";
import { lastHappened } from "treestep/core/state";
import { OUT_OF_BAG } from "treestep/ui/members";

/** The name of each value of `Points.parts`. */
export const PARTS = ["training", "validation", "test", "out-of-bag"];
export const TRAIN = 0;

/** @param {Scene} scene */
export const scoreName = ({ task }) => (task === "regression" ? "R²" : "accuracy");

/** @param {Scene} scene @param {number} value */
export const scoreText = ({ task }, value) => (task === "regression" ? score(value) : percent(value));

/** The index of the stage for the current step. @param {Accuracy} reply @param {State} state */
export function stageAt({ stages }, state) {
  const shown = lastHappened(state);
  const latest = stages.findLastIndex((stage) => stage.step <= shown);
  return Math.max(0, latest);
}

/** @param {Scene} scene @param {Accuracy} reply @param {number} last @returns {Evaluation} */
export function evaluationAt(scene, { stages }, last) {
  const evaluation = {
    predicted: new Float64Array(scene.points.rows.length),
    drops: new Float64Array(scene.features.length),
    cells: new Float64Array(PARTS.length * scene.classes.length ** 2),
  };
  for (const name of /** @type {const} */ (["predicted", "drops", "cells"])) {
    for (const stage of stages.slice(0, last + 1)) {
      const [positions, values] = stage[name];
      for (let at = 0; at < positions.length; at++) evaluation[name][positions[at]] = values[at];
    }
  }
  return evaluation;
}

/** The points of a part that have a prediction. An ensemble's out-of-bag points are among its training points. @param {Scene} scene @param {Evaluation} evaluation @param {number} part */
export function pointsIn({ points, ensemble }, { predicted }, part) {
  const own = ensemble && part === OUT_OF_BAG ? TRAIN : part;
  return [...points.rows.keys()].filter(
    (at) => (points.parts?.[at] ?? TRAIN) === own && !Number.isNaN(predicted[at]),
  );
}

/** A chart's y axis, from a little below the lowest score up to 1. @param {Scene} scene @param {(number | null)[]} scores */
export function scoreAxis(scene, scores) {
  const lowest = Math.min(0.9, ...scores.filter((value) => value !== null));
  const span = /** @type {Span} */ ([lowest - (1 - lowest) / 10, 1]);
  return { title: scoreName(scene), span, format: scene.task === "regression" ? undefined : percent };
}
