// What the camera should see. These depend on the step alone, so going back shows the same picture again.

import { boundsOf, offspring } from "treestep/tree/layout";
import { closest, GAP } from "treestep/tree/spacing";

/** @import { Bounds, Layout, Spot } from "treestep/tree/layout" */
/** @import { Size } from "treestep/tree/spacing" */
/** A tree's point (a, b) is drawn at (x + k·a, y + k·b). @typedef {{ x: number, y: number, k: number }} Shot */

const MARGIN = 10;
/** Below this scale a node's box has no room for words. */
export const SKETCHED = 0.27;
/** The whole tree is kept in view while it fits at this scale. After that, the view follows the node. */
const READABLE = 0.76;
const FOLLOWING = 0.82;
/** A branch that pruning judges is shown whole down to this scale. */
const SMALLEST_BRANCH = 0.42;

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {Bounds} bounds @param {Size} size */
export const scaleDown = ({ top, bottom }, { height }) => (height - 2 * MARGIN) / (bottom - top);

/** @param {Bounds} bounds @param {Size} size */
export const scaleToFit = (bounds, size) =>
  Math.max(Math.min((size.width - 2 * MARGIN) / (bounds.right - bounds.left), scaleDown(bounds, size)), 1e-5);

/** @param {Bounds} bounds @param {Size} size @param {number} k @returns {Shot} */
export const centred = ({ left, top, right, bottom }, { width, height }, k) => ({
  x: (width - k * (left + right)) / 2,
  y: (height - k * (top + bottom)) / 2,
  k,
});

/** The whole tree, hanging from the top so that the root stays put as it grows. @param {Bounds} bounds @param {Size} size @returns {Shot} */
export function whole(bounds, size) {
  const shot = centred(bounds, size, Math.min(scaleToFit(bounds, size), closest(size)));
  return { ...shot, y: Math.min(shot.y, MARGIN) };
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

/** New children whose places lie out of sight wait beside each other under their parent. @param {Spot} spot @param {Layout["box"]} box @param {Size} size */
function gather(spot, box, size) {
  const { children } = spot;
  const fresh = children.length > 0 && children.every((child) => !child.children.length);
  if (!fresh || scaleToFit(boundsOf(children, box), size) >= READABLE) return children;
  const pitch = box.width + GAP.across;
  return children.map((child, at) => ({ ...child, x: spot.x + pitch * (at - (children.length - 1) / 2) }));
}

/** With room above for the edge's condition and the way down. @param {Bounds} bounds */
const withHeadroom = (bounds) => ({ ...bounds, top: Math.max(bounds.top - 40, 0) });

/**
 * The whole tree while it is readable; else the node, with its branch and its parent if there is room.
 * @param {Layout} layout @param {Spot} spot @param {Size} size
 * @returns {{ shot: Shot, moved: Map<number, number> }}
 */
export function following({ bounds, box }, spot, size) {
  if (scaleToFit(bounds, size) >= READABLE) return { shot: whole(bounds, size), moved: new Map() };
  const children = gather(spot, box, size);
  const family = boundsOf([spot, ...children], box);
  const deep = spot.children.some((child) => child.children.length);
  const below = deep ? offspring(spot) : [spot, ...children];
  const [, subject] =
    /** @type {[number, Bounds][]} */ ([
      [READABLE, boundsOf([...below, spot.parent ?? spot], box)],
      [deep ? SMALLEST_BRANCH : READABLE, boundsOf(below, box)],
      [READABLE, family],
    ]).find(([least, candidate]) => scaleToFit(withHeadroom(candidate), size) >= least) ?? [];
  const framed = withHeadroom(subject ?? { ...family, left: spot.x, right: spot.x });
  const k = subject ? Math.min(scaleToFit(framed, size), FOLLOWING * closest(size)) : READABLE;
  const shot = centred(framed, size, k);
  // No empty space beyond the tree's edges while some of it is out of sight.
  const inside = (/** @type {number} */ at, /** @type {number} */ a, /** @type {number} */ b) =>
    clamp(at, Math.min(a, b), Math.max(a, b));
  return {
    shot: {
      x: inside(shot.x, MARGIN - k * bounds.left, size.width - MARGIN - k * bounds.right),
      y: Math.min(inside(shot.y, MARGIN, size.height - MARGIN - k * bounds.bottom), MARGIN),
      k,
    },
    moved: new Map(children.map(({ id, x }) => [id, x])),
  };
}
