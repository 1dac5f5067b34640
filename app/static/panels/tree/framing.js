// The camera's shots.

import { MARGIN, scaleToFit } from "treestep/drawing/tree/scales";

/** @import { Bounds } from "treestep/drawing/tree/layout" */
/** @import { Size } from "treestep/drawing/tree/scales" */
/** A tree's point (a, b) is drawn at (x + k·a, y + k·b). @typedef {{ x: number, y: number, k: number }} Shot */

/** @param {Bounds} bounds @param {Size} size @param {number} k @returns {Shot} */
export const centred = ({ left, top, right, bottom }, { width, height }, k) => ({
  x: (width - k * (left + right)) / 2,
  y: (height - k * (top + bottom)) / 2,
  k,
});

/** All of some bounds, hanging from the top so that the root stays put as the tree grows. @param {Bounds} bounds @param {Size} size @param {number} most @returns {Shot} */
export function whole(bounds, size, most) {
  const shot = centred(bounds, size, Math.min(scaleToFit(bounds, size), most));
  return { ...shot, y: MARGIN - shot.k * bounds.top };
}

/** The part of the tree's plane that a shot shows. @param {Shot} shot @param {Size} size @returns {Bounds} */
export const seenBy = ({ x, y, k }, { width, height }) => ({
  left: -x / k,
  top: -y / k,
  right: (width - x) / k,
  bottom: (height - y) / k,
});

/** @param {Bounds} outer @param {Bounds} inner */
export const holds = (outer, inner) =>
  outer.left <= inner.left &&
  outer.right >= inner.right &&
  outer.top <= inner.top &&
  outer.bottom >= inner.bottom;
