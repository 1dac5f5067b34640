// Positions for a tree that is wider than its panel. Children divide their parent's share of the width, down
// to the width of one box. Cousins may then overlap, so folding.js unfolds only one of them.

/** @import { Box } from "treestep/drawing/tree/box" */
/** @import { Position, LayoutContext, Vertex } from "treestep/drawing/tree/layout" */

/** The lane between stacked leaves, by which edges reach the rows below. */
const LANE = 12;
const MOST_ROWS = 6;

/** @param {number} count @param {number} pitch */
const offsets = (count, pitch) => Array.from({ length: count }, (_, at) => pitch * (at - (count - 1) / 2));

/**
 * With too many children for one row, leaves are stacked in rows above it, on either side of a lane.
 * @param {boolean[]} isLeaf @param {number} pitch @param {number} width @returns {Position[] | null}
 */
function stacked(isLeaf, pitch, width) {
  const [inLast, inUpper] = [Math.floor(width / pitch), 2 * Math.floor((width - LANE) / pitch / 2)];
  const all = [...isLeaf.keys()];
  const upperRows = Math.ceil((all.length - inLast) / inUpper);
  const upper = all.filter((at) => isLeaf[at]).slice(0, upperRows * inUpper);
  const last = all.filter((at) => !upper.includes(at));
  if (upperRows >= MOST_ROWS || last.length > inLast) return null;
  return all.map((at) => {
    if (last.includes(at)) return { x: offsets(last.length, pitch)[last.indexOf(at)], row: upperRows };
    const x = offsets(inUpper, pitch)[upper.indexOf(at) % inUpper];
    return { x: x + (Math.sign(x) * LANE) / 2, row: Math.floor(upper.indexOf(at) / inUpper) };
  });
}

/** About how many rows the stacked leaves add to a tree. @param {Scene} scene @param {TreeAtStep["children"]} children @param {Box} box @param {number} width */
export function stackedRows({ nodes }, children, box, width) {
  /** @type {number[]} */
  const added = [];
  for (const [id, { length }] of children) {
    if (length <= 2) continue;
    const { depth } = nodes[id];
    const rows = Math.ceil((length * (box.width(depth + 1) + box.across)) / width);
    added[depth] = Math.max(added[depth] ?? 0, Math.min(rows, MOST_ROWS) - 1);
  }
  return added.reduce((sum, rows) => sum + rows, 0);
}

/** @param {Scene} scene @param {Box} box @param {number} width @returns {LayoutContext["place"]} */
export function widePositions({ nodes }, box, width) {
  /** @param {Vertex} vertex @returns {number} */
  const shareOf = ({ parent }) => (parent ? shareOf(parent) / parent.children.length : width);
  /** A leaf that pruning made keeps the place of its branch. @param {number} id */
  const isLeaf = (id) => !nodes[id].children.length && nodes[id].replaces === null;
  return (parent, branches) => {
    const own = box.width(parent.depth + 1);
    const pitch = Math.max(Math.floor(shareOf(parent) / branches.length), own + box.across);
    const inOneRow = offsets(branches.length, pitch).map((x) => ({ x, row: 0 }));
    const tooMany = pitch * (branches.length - 1) + own > width;
    const places = (tooMany && stacked(branches.map(isLeaf), pitch, width + box.across)) || inOneRow;
    const maxShift = (width - own) / 2 - places.reduce((most, { x }) => Math.max(most, Math.abs(x)), 0);
    const middle = maxShift < 0 ? parent.x : Math.min(Math.max(parent.x, -maxShift), maxShift);
    return places.map(({ x, row }) => ({ x: middle + x, row, lane: middle }));
  };
}
