// How each point looks: its class or value as a colour, its weight as an area, hollow if held out.

import { targetColour } from "treestep/core/palette";
import { isBagged, OUT_OF_BAG } from "treestep/ui/members";

const SMALLEST = 3.5;
const LARGEST = 24;

/** The more points there are, the smaller each is. @param {Scene} scene */
export const usualSize = ({ points }) => Math.max(SMALLEST, Math.min(13, 19 / points.rows.length ** 0.175));

/** What a hollow point is, if there can be any. @param {Scene} scene */
export function hollowName(scene) {
  const heldOut = scene.points.parts?.some((part) => part && part !== OUT_OF_BAG);
  return [isBagged(scene) && "out of bag", heldOut && "held out"].filter(Boolean).join(" or ");
}

/** @param {Scene} scene @returns {Markers} */
export function markersOf(scene) {
  const { target, parts, weights } = scene.points;
  const usual = usualSize(scene);
  const heaviest = Math.max(...(weights ?? [1])) || 1;
  const largest = Math.min(LARGEST, 2 * usual);
  const weighted = weights?.some((weight) => weight !== heaviest) ? weights : null;
  return {
    size: weighted
      ? weighted.map((weight) => Math.max(SMALLEST, largest * Math.sqrt(weight / heaviest)))
      : target.map(() => usual),
    hollow: target.map((_, point) => Boolean(parts?.[point])),
    colour: target.map((value) => targetColour(scene, value)),
  };
}
