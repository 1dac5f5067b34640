// A static picture of a finished tree with one node highlighted, folded where it does not fit.

import { html } from "lit-html";
import { staticTree } from "treestep/drawing/tree/drawing";
import { fitTree } from "treestep/drawing/tree/fitting";
import { pathFromRoot } from "treestep/drawing/tree/layout";

/** @param {Scene} scene @param {number | undefined} node @param {Size} room @param {string} label */
export function picture(scene, node, room, label) {
  const index = scene.steps.length - 1;
  const layout = fitTree(scene, index, room, { opened: node === undefined ? [] : [node], isStatic: true });
  const target = layout.vertices.get(node ?? -1);
  const highlights = {
    current: new Set(target ? [target.id] : []),
    trail: new Set(target ? pathFromRoot(target).map(({ id }) => id) : []),
  };
  return html`<div class="compare-picture" style="--room: ${room.height}px">${staticTree(layout, { index, highlights }, label)}</div>`;
}
