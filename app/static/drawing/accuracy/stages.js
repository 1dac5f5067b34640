// The accuracy reply at one step.

import { percent, score } from "treestep/core/format";
import { lastHappened } from "treestep/core/state";
import { OUT_OF_BAG } from "treestep/ui/members";

/** By `Points.parts`. */
export const PARTS = ["training", "validation", "test", "out-of-bag"];

/** @param {Scene} scene */
export const scoreName = ({ task }) => (task === "regression" ? "R²" : "accuracy");

/** @param {Scene} scene @param {number} value */
export const scoreText = ({ task }, value) => (task === "regression" ? score(value) : percent(value));

/** The position of the stage on show. @param {Accuracy} reply @param {State} state */
export function stageAt({ stages }, state) {
  const shown = lastHappened(state);
  return Math.max(
    0,
    stages.findLastIndex((stage) => stage.step <= shown),
  );
}

/** @param {Scene} scene @param {Accuracy} reply @param {number} last @returns {Figures} */
export function figuresAt(scene, { stages }, last) {
  const figures = {
    predicted: new Float64Array(scene.points.rows.length),
    drops: new Float64Array(scene.features.length),
    cells: new Float64Array(PARTS.length * scene.classes.length ** 2),
  };
  for (const name of /** @type {const} */ (["predicted", "drops", "cells"])) {
    for (const stage of stages.slice(0, last + 1)) {
      const [positions, values] = stage[name];
      for (let at = 0; at < positions.length; at++) figures[name][positions[at]] = values[at];
    }
  }
  return figures;
}

/** An ensemble judges any training row out of bag, once a tree has missed it. @param {Scene} scene @param {Figures} figures @param {number} part */
export function pointsIn({ points, ensemble }, { predicted }, part) {
  const own = ensemble && part === OUT_OF_BAG ? 0 : part;
  return [...points.rows.keys()].filter(
    (at) => (points.parts?.[at] ?? 0) === own && !Number.isNaN(predicted[at]),
  );
}
