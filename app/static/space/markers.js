// How each point looks: its class or value as a colour, its weight as an area, hollow if held out.
import { targetColour } from "treestep/palette";

const SMALLEST = 3.5;
const LARGEST = 24;

/**
 * @param {Scene} scene
 * @param {number[] | null} [weights]
 * @returns {Markers}
 */
export function markersOf(scene, weights = scene.points.weights) {
  const { target, parts } = scene.points;
  const usual = Math.max(SMALLEST, Math.min(13, 19 / target.length ** 0.175));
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
