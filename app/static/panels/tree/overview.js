// What gives the user their bearings: a first hint, and in a large tree the way down, its folds and a small map.

import { guard, html, nothing } from "lit-html";
import { plural } from "treestep/core/format";
import { leafCounts } from "treestep/core/tree-at-step";
import { conditionOf, viewBoxOf } from "treestep/drawing/tree/drawing";
import { lineage } from "treestep/drawing/tree/layout";
import { holds } from "treestep/panels/tree/framing";
import { sketchTree } from "treestep/panels/tree/sketch";

/** @import { Camera } from "treestep/panels/tree/camera" */
/** @import { Layout, Spot } from "treestep/drawing/tree/layout" */

/** The pixels allowed for each condition on the way down. */
const CRUMB = 230;

/** What the table teaches, in the room that the tree will fill. @param {State} state */
export function welcome({ index, scene: { table, steps, member } }) {
  if (index > 0 || steps.length < 3) return nothing;
  const about = member?.about ?? table.about;
  return html`<div class="tree-welcome">
    ${about ? html`<p>${about}</p>` : nothing}
    <p>Press <b>Next</b> to grow the tree, one step at a time.</p>
  </div>`;
}

/**
 * The conditions above a node, once the root is out of sight.
 * @param {Layout} layout @param {Spot | null} spot @param {Camera} camera @param {unknown} ways Buttons that lead elsewhere.
 */
export function crumbs(layout, spot, camera, ways) {
  const [, ...below] = spot ? lineage(spot) : [];
  if (!below.length || camera.seen.top <= 0) return nothing;
  const shown = below
    .slice(-Math.ceil(camera.size.width / CRUMB))
    .map((step) => conditionOf(layout.scene, step));
  const all = below.length > shown.length ? ["…", ...shown] : shown;
  return html`<p class="tree-crumbs">
    ${ways}
    ${all.map((text) => html`<span aria-hidden="true">${text}</span>`)}
  </p>`;
}

/** @param {string} words @param {() => void} action */
export const wayOut = (words, action) =>
  html`<button type="button" class="quiet" @click=${action}>${words}</button>`;

/** @param {TreeAtStep} treeAtStep */
export const allLeaves = (treeAtStep) =>
  `All ${plural(leafCounts(treeAtStep).get(treeAtStep.root) ?? 1, "leaf", "leaves")}`;

/** Beside the root of a finished tree that is folded to fit. @param {unknown} way */
export const foldedNote = (way) => html`<p class="tree-note"><span>Choose a + to unfold.</span>${way}</p>`;

/** @param {Layout} layout @param {number} index @param {Camera} camera @param {() => void} onMove */
export function minimap(layout, index, camera, onMove) {
  const { seen } = camera;
  // While the view follows a node down, the map would cover its neighbours.
  if (holds(seen, layout.bounds) || (camera.mode !== "free" && seen.top > 0)) return nothing;
  /** @param {PointerEvent & { currentTarget: SVGSVGElement }} event */
  function jump({ buttons, clientX, clientY, currentTarget }) {
    if (!buttons) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    camera.lookAt({ left: x, right: x, top: y, bottom: y });
    onMove();
  }
  return html`<svg class="tree-map" viewBox=${viewBoxOf(layout.bounds)} preserveAspectRatio="none" aria-hidden="true"
    @pointerdown=${jump} @pointermove=${jump}>
    ${guard([layout, index], () => sketchTree(layout, index))}
    <rect class="window" x=${seen.left} y=${seen.top} width=${seen.right - seen.left} height=${seen.bottom - seen.top} />
  </svg>`;
}
