// How large a tree is drawn. Its type is 11 px or more at scale 1, and only the user takes it below that.

/** @import { Bounds } from "treestep/drawing/tree/layout" */
/** @typedef {{ width: number, height: number }} Size */

/** The pixels left clear around a tree. */
export const MARGIN = 4;
/** Below this scale no word can be read, and nodes are coloured blocks. */
export const SKETCHED = 0.6;
export const ZOOM = { step: 1.35, most: 3 };

/** The scale of a small tree: larger on a larger screen, and in compact boxes. @param {Size} size @param {{ compact: boolean }} box */
export const closest = ({ width, height }, { compact }) =>
  Math.min(Math.max(Math.min(width / 600, height / 290), 1.1), 1.9) * (compact ? 1.2 : 1);

/** What a tree may fill of a panel. @param {Size} size @returns {Size} */
export const roomIn = ({ width, height }) => ({ width: width - 2 * MARGIN, height: height - 2 * MARGIN });

/** @param {Bounds} bounds @param {Size} size */
export const scaleDown = ({ top, bottom }, size) => roomIn(size).height / (bottom - top);

/** @param {Bounds} bounds @param {Size} size */
export const scaleToFit = (bounds, size) =>
  Math.max(Math.min(roomIn(size).width / (bounds.right - bounds.left), scaleDown(bounds, size)), 1e-5);
