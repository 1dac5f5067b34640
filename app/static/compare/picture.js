// A still picture of a finished tree with one node singled out: whole if it can be read, else that node's part.

import { html, nothing } from "lit-html";
import { standingAt } from "treestep/standing";
import { drawTree, viewBoxOf } from "treestep/tree/drawing";
import { boundsOf, layOut, lineage } from "treestep/tree/layout";

/** @import { Bounds } from "treestep/tree/layout" */
/** @typedef {{ width: number, height: number }} Room */

const SMALLEST_WHOLE = 0.42;
const DISTANT = 0.7;
const DISTANT_TYPE = 10.5;

/** @param {Bounds} bounds @param {Room} room */
const scaleOf = ({ left, top, right, bottom }, { width, height }) =>
  Math.min(width / (right - left + 8), height / (bottom - top + 8), 1);

/** Only the way to the node is unfolded, and only it and its branches (or its parent) are drawn. @param {Scene} scene @param {import("treestep/tree/layout").Spot} target */
function around(scene, target) {
  const index = scene.steps.length - 1;
  const way = new Set(lineage(target).map(({ id }) => id));
  const folded = new Set([...standingAt(scene, index).children.keys()].filter((id) => !way.has(id)));
  const layout = layOut(scene, index, { folded });
  const spot = layout.spots.get(target.id) ?? target;
  const framed = spot.children.length ? [spot, ...spot.children] : [spot.parent ?? spot, spot];
  const bounds = boundsOf(framed, layout.box);
  const spots = new Map(framed.map((shown) => [shown.id, shown]));
  return { ...layout, spots, bounds: { ...bounds, top: bounds.top - (framed[0].parent ? 24 : 0) } };
}

/** @param {Scene} scene @param {number | undefined} node @param {Room} room @param {string} label */
export function picture(scene, node, room, label) {
  const index = scene.steps.length - 1;
  const whole = layOut(scene, index);
  const [root] = whole.spots.values();
  const target = whole.spots.get(node ?? -1);
  const layout = scaleOf(whole.bounds, room) >= SMALLEST_WHOLE ? whole : around(scene, target ?? root);
  const scale = scaleOf(layout.bounds, room);
  const marks = {
    current: new Set(target ? [target.id] : []),
    trail: new Set(target ? lineage(target).map(({ id }) => id) : []),
  };
  const distant = scale < DISTANT ? Math.min(2 * Math.round(DISTANT_TYPE / scale / 2), 30) : undefined;
  const height = scale * (layout.bounds.bottom - layout.bounds.top + 8);
  return html`<div class="compare-picture" style="--room: ${room.height}px">
    <svg class="tree" role="img" aria-label=${label} viewBox=${viewBoxOf(layout)} width="100%" height=${height}>
      ${drawTree(layout, { index, marks, distant })}
    </svg>
    ${layout.spots.size < whole.spots.size ? html`<span class="muted small">Part of the tree</span>` : nothing}
  </div>`;
}
