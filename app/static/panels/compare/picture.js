// A still picture of a finished tree with one node singled out: folded where it does not fit.

import { html } from "lit-html";
import { stillTree } from "treestep/drawing/tree/drawing";
import { fitTree } from "treestep/drawing/tree/fitting";
import { lineage } from "treestep/drawing/tree/layout";

/** @param {Scene} scene @param {number | undefined} node @param {import("treestep/drawing/tree/scales").Size} room @param {string} label */
export function picture(scene, node, room, label) {
  const index = scene.steps.length - 1;
  const layout = fitTree(scene, index, room, { opened: node === undefined ? [] : [node], glance: true });
  const target = layout.spots.get(node ?? -1);
  const marks = {
    current: new Set(target ? [target.id] : []),
    trail: new Set(target ? lineage(target).map(({ id }) => id) : []),
  };
  return html`<div class="compare-picture" style="--room: ${room.height}px">${stillTree(layout, { index, marks }, label)}</div>`;
}
