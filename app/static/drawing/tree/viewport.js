// The scale and the visible part of a tree. Its text is at least 11 px at scale 1; only the user zooms out further.

/** @import { Bounds } from "treestep/drawing/tree/layout" */

/** The pixels left clear around a tree. */
export const MARGIN = 4;
/** Below this scale no word can be read, and nodes are coloured blocks. */
export const SKETCH_SCALE = 0.6;
export const ZOOM = { step: 1.35, most: 3 };

/** The largest scale that is chosen automatically. It is higher on a large screen, and for compact boxes. @param {Size} size @param {{ compact: boolean }} box */
export const maxAutoScale = ({ width, height }, { compact }) =>
  Math.min(Math.max(Math.min(width / 600, height / 290), 1.1), 1.9) * (compact ? 1.2 : 1);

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

/** Fits the bounds, aligned to the top so that the root does not move as the tree grows. @param {Bounds} bounds @param {Size} size @param {number} most @returns {Transform} */
export function fitTransform(bounds, size, most) {
  const transform = centred(bounds, size, Math.min(scaleToFit(bounds, size), most));
  return { ...transform, y: MARGIN - transform.k * bounds.top };
}

/** The part of the layout that is visible under a transform. @param {Transform} transform @param {Size} size @returns {Bounds} */
export const visibleBounds = ({ x, y, k }, { width, height }) => ({
  left: -x / k,
  top: -y / k,
  right: (width - x) / k,
  bottom: (height - y) / k,
});

/** @param {Bounds} outer @param {Bounds} inner */
export const contains = (outer, inner) =>
  outer.left <= inner.left &&
  outer.right >= inner.right &&
  outer.top <= inner.top &&
  outer.bottom >= inner.bottom;
