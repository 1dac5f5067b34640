// What gives the user their bearings: a first hint, and in a large tree the way down and a small map.

import { guard, html, nothing } from "lit-html";
import { conditionOf, viewBoxOf } from "treestep/tree/drawing";
import { lineage } from "treestep/tree/layout";
import { sketchTree } from "treestep/tree/sketch";

/** @import { Camera } from "treestep/tree/camera" */
/** @import { Layout, Spot } from "treestep/tree/layout" */

const CRUMBS = 4;

/** What the table teaches, in the room that the tree will fill. @param {State} state */
export function welcome({ index, scene: { table, steps, member } }) {
  if (index > 0 || steps.length < 3) return nothing;
  const about = member?.about ?? table.about;
  return html`<div class="tree-welcome">
    ${about ? html`<p>${about}</p>` : nothing}
    <p>Press <b>Next</b> to grow the tree, one step at a time.</p>
  </div>`;
}

/** The conditions above a node, once the root is out of sight. @param {Layout} layout @param {Spot | null} spot @param {Camera} camera */
export function crumbs(layout, spot, camera) {
  const [root, ...below] = spot ? lineage(spot) : [];
  if (!below.length || camera.sees(layout, root)) return nothing;
  const shown = below.slice(-CRUMBS).map((step) => conditionOf(layout.scene, step));
  const all = below.length > CRUMBS ? ["…", ...shown] : shown;
  return html`<p class="tree-crumbs" aria-hidden="true">${all.map((text) => html`<span class="clip">${text}</span>`)}</p>`;
}

/** @param {Layout} layout @param {number} index @param {Camera} camera @param {() => void} onMove */
export function minimap(layout, index, camera, onMove) {
  const { seen } = camera;
  if ([...layout.spots.values()].every((spot) => camera.sees(layout, spot))) return nothing;
  /** @param {PointerEvent & { currentTarget: SVGSVGElement }} event */
  function jump({ buttons, clientX, clientY, currentTarget }) {
    if (!buttons) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    camera.lookAt({ left: x, right: x, top: y, bottom: y });
    onMove();
  }
  return html`<svg class="tree-map" viewBox=${viewBoxOf(layout)} preserveAspectRatio="none" aria-hidden="true"
    @pointerdown=${jump} @pointermove=${jump}>
    ${guard([layout, index], () => sketchTree(layout, index))}
    <rect class="window" x=${seen.left} y=${seen.top} width=${seen.right - seen.left} height=${seen.bottom - seen.top} />
  </svg>`;
}
