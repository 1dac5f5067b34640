// Places a tree's nodes one to a line, each indented under its parent. It needs little width however deep it is.

import { TAG_SPACE } from "treestep/drawing/tree/tidy";

/** @import { Branch } from "treestep/drawing/tree/branches" */
/** @import { Arrangement, Place, Slot } from "treestep/drawing/tree/layout" */
/** @import { Style } from "treestep/drawing/tree/styles" */

/** How far spare room may spread the lines, and the indents. */
const SPREAD = { lines: 1.3, indent: 22 };

/** @param {Branch[]} branches @param {(branch: Branch) => Slot} slotOf @param {Style} style @returns {Arrangement} */
export function indented(branches, slotOf, { metrics, across, gap }) {
  const rooms = new Map([[branches[0], 0]]);
  for (const { children } of branches) {
    const widest = children.reduce((most, child) => Math.max(most, slotOf(child).tag), 0);
    for (const child of children) rooms.set(child, widest + TAG_SPACE);
  }
  const deepest = branches.reduce((most, { depth }) => Math.max(most, depth), 1);
  /** @param {number} indent */
  const widthAt = (indent) =>
    branches.reduce((most, branch) => {
      const { width, more } = slotOf(branch);
      return Math.max(
        most,
        branch.depth * indent + (rooms.get(branch) ?? 0) + width + (more && more + TAG_SPACE),
      );
    }, 0);
  const size = { width: widthAt(gap), height: branches.length * (metrics.inline + across) - across };
  return {
    size,
    spread(room) {
      const pitch =
        (metrics.inline + across) * Math.max(Math.min(room.height / size.height, SPREAD.lines), 1);
      const indent = Math.max(Math.min(gap + (room.width - size.width) / deepest, SPREAD.indent), gap);
      /** @type {Map<number, Place>} */
      const places = new Map();
      branches.forEach((branch, line) => {
        const start = branch.depth * indent;
        const box = start + (rooms.get(branch) ?? 0);
        places.set(branch.id, {
          middle: line * pitch + metrics.inline / 2,
          start,
          box,
          turn: start - indent + 7,
        });
      });
      const bottom = (branches.length - 1) * pitch + metrics.inline;
      return { places, bounds: { left: 0, top: 0, right: widthAt(indent), bottom }, gap };
    },
  };
}
