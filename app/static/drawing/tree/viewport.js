// The scale and the visible part of a tree. Its text is at least 11 px at scale 1; only the user zooms out further.

/** @import { Bounds } from "treestep/drawing/tree/layout" */

/** The pixels left clear around a tree. */
export const MARGIN = 4;
/** Below this scale no word can be read, and nodes are coloured blocks. */
export const SKETCH_SCALE = 0.6;
export const ZOOM = { step: 1.35, most: 5.5 };

/** The largest scale that is chosen automatically. It is higher on a large screen, and for compact boxes. @param {Size} size @param {{ roomy?: boolean }} style */
export const maxAutoScale = ({ width, height }, { roomy }) =>
  Math.min(Math.max(Math.min(width / 600, height / 290), 1.1), 1.9) * (roomy ? 1 : 1.2);

/** A panel's size less the margins. @param {Size} size @returns {Size} */
export const innerSize = ({ width, height }) => ({ width: width - 2 * MARGIN, height: height - 2 * MARGIN });

/** @param {Bounds} bounds @param {Size} size */
export const scaleToHeight = ({ top, bottom }, size) => innerSize(size).height / (bottom - top);

/** @param {Bounds} bounds @param {Size} size */
export const scaleToFit = (bounds, size) =>
  Math.max(Math.min(innerSize(size).width / (bounds.right - bounds.left), scaleToHeight(bounds, size)), 1e-5);

/** A tree's point (a, b) is drawn at (x + k·a, y + k·b). @typedef {{ x: number, y: number, k: number }} Transform */

/** @param {Bounds} bounds @param {Size} size @param {number} k @returns {Transform} */
export const centred = ({ left, top, right, bottom }, { width, height }, k) => ({
  x: (width - k * (left + right)) / 2,
  y: (height - k * (top + bottom)) / 2,
  k,
});

/** The part of the layout that is visible under a transform. @param {Transform} transform @param {Size} size @returns {Bounds} */
export const visibleBounds = ({ x, y, k }, { width, height }) => ({
  left: -x / k,
  top: -y / k,
  right: (width - x) / k,
  bottom: (height - y) / k,
});

/** @param {Bounds} outer @param {Bounds} inner */
export const contains = (outer, inner) =>
  Math.max(
    outer.left - inner.left,
    inner.right - outer.right,
    outer.top - inner.top,
    inner.bottom - outer.bottom,
  ) < 0.5;

/** @param {Bounds} a @param {Bounds} b */
export const overlaps = (a, b) =>
  a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
