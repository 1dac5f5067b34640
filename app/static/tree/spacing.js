// How a tree's one plan is stretched and closed up to suit the room that it is shown in.

/** @import { Box } from "treestep/tree/box" */
/** @import { Spot } from "treestep/tree/layout" */
/** @typedef {{ width: number, height: number }} Size */

/** The least space between two boxes, and the most between two levels. */
export const GAP = { across: 14, down: 42, widest: 84 };
/** What is left clear around a tree, with the reasons that hang below its last leaves. */
const BORDER = 36;
/** A growing tree that would have to shrink below this scale is closed up instead. */
const SMALLEST = 0.86;

/**
 * The space between levels: more, where the finished tree leaves height to spare.
 * @param {{ width: number, levels: number }} plan @param {Box} box @param {Size} room
 * @param {boolean} whole Whether all of it is shown however small that makes it.
 */
export function gapDown({ width, levels }, box, room, whole) {
  const scale = Math.min(Math.max((room.width - BORDER) / width, whole ? 0 : 1), closest(room));
  const spare = ((room.height - BORDER) / scale - levels * box.height) / Math.max(levels - 1, 1);
  return Math.round(Math.min(Math.max(spare, GAP.down), GAP.widest));
}

/** The scale of a small tree: larger on a larger screen. @param {Size} room */
export const closest = ({ width, height }) =>
  Math.min(Math.max(Math.min(width / 600, height / 290), 1.1), 1.9);

/**
 * The first nodes of a wide tree lie far apart. This gives the factor that draws them together, all in
 * proportion, as far as the room asks and the boxes allow.
 * @param {Spot[]} spots In reading order. @param {Box} box @param {Size} room
 */
export function closeness(spots, box, room) {
  /** @type {Map<number, number>} */
  const lastAtLevel = new Map();
  let [nearest, left, right] = [Infinity, 0, 0];
  for (const { x, y } of spots) {
    nearest = Math.min(nearest, x - (lastAtLevel.get(y) ?? -Infinity));
    lastAtLevel.set(y, x);
    [left, right] = [Math.min(left, x), Math.max(right, x)];
  }
  const width = room.width - BORDER;
  if ((right - left + box.width) * SMALLEST <= width || left === right) return 1;
  const wanted = (width / closest(room) - box.width) / (right - left);
  return Math.min(Math.max(wanted, (box.width + GAP.across) / nearest), 1);
}
