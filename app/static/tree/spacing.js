// How a tree's one plan is stretched and closed up to suit the room that it is shown in.

/** @import { Box } from "treestep/tree/box" */
/** @import { Spot } from "treestep/tree/layout" */
/** @typedef {{ width: number, height: number }} Size */

/** The least space between two boxes, and the most between two levels, near and far. */
export const GAP = { across: 14, down: 42, widest: 84, widestFarOut: 130 };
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
  return Math.round(Math.min(Math.max(spare, GAP.down), scale < 0.5 ? GAP.widestFarOut : GAP.widest));
}

/** The scale of a small tree: larger on a larger screen. @param {Size} room */
export const closest = ({ width, height }) =>
  Math.min(Math.max(Math.min(width / 600, height / 290), 1.1), 1.9);

/**
 * The first nodes of a wide tree lie far apart. This draws them together as far as the room asks and the
 * boxes allow: first all in proportion, then by narrowing the strips where no node stands yet.
 * @param {Spot[]} spots In reading order. @param {Box} box @param {Size} room
 */
export function closeUp(spots, box, room) {
  const pitch = box.width + GAP.across;
  const width = room.width - BORDER;
  const columns = [...new Set(spots.map(({ x }) => x))].sort((a, b) => a - b);
  const span = columns[columns.length - 1] - columns[0];
  if (!span || (span + box.width) * SMALLEST <= width) return;
  const wanted = (width / closest(room) - box.width) / span;
  const factor = Math.min(Math.max(wanted, pitch / nearest(spots)), 1);
  const widestStrip = (span * factor + box.width) * SMALLEST <= width ? Infinity : pitch;
  const places = new Map();
  let place = 0;
  columns.forEach((x, at) => {
    place += at && Math.min((x - columns[at - 1]) * factor, widestStrip);
    places.set(x, place);
  });
  const root = places.get(spots[0].x);
  for (const spot of spots) spot.x = Math.round(places.get(spot.x) - root);
}

/** The least distance between two nodes of one level. @param {Spot[]} spots In reading order. */
function nearest(spots) {
  /** @type {Map<number, number>} */
  const lastAtLevel = new Map();
  let least = Infinity;
  for (const { x, y } of spots) {
    least = Math.min(least, x - (lastAtLevel.get(y) ?? -Infinity));
    lastAtLevel.set(y, x);
  }
  return least;
}
