// A laid-out tree as SVG, at three distances. It knows nothing of the explorer, so any tree can be drawn with it.

import { guard, nothing, repeat, svg } from "lit-html";
import { condition, prediction } from "treestep/format";
import { targetColour } from "treestep/palette";
import { FACES } from "treestep/tree/box";
import { GAP } from "treestep/tree/layout";
import { describe, nodeFace, pill } from "treestep/tree/node";

/** @import { Bounds, Layout, Spot } from "treestep/tree/layout" */
/** @import { Status } from "treestep/tree/node" */

/**
 * @typedef {object} Look
 * @property {number} index The step, from 0: nodes decided after it are still waiting.
 * @property {boolean} [distant] Say less, in larger type.
 * @property {Bounds} [within] Leave out what lies beyond.
 * @property {Record<string, Set<number>>} [marks] The nodes that take each CSS class, with their edges.
 * @property {Map<number, string>} [titles] What waiting nodes say instead of "waiting".
 * @property {Map<number, number>} [moved] Another x for some nodes.
 * @property {number} [focus] The node that Tab reaches. With it, the nodes are tree items that can be folded.
 */

/** @param {Scene} scene @param {Spot} spot @param {Look} look @returns {Status} */
function statusOf(scene, { id, children, folded }, { index, titles }) {
  const node = scene.nodes[id];
  if (children.length || folded) return { role: "split", title: scene.features[node.column ?? 0].name };
  if (node.children.length || node.decided > index)
    return { role: "waiting", title: titles?.get(id) ?? "waiting" };
  return { role: "leaf", title: prediction(scene, node.prediction) };
}

/** The condition that leads to a node, with its column. @param {Scene} scene @param {Spot} spot */
export const conditionOf = (scene, { id, parent }) =>
  parent ? condition(scene.features[scene.nodes[parent.id].column ?? 0], scene.nodes[id].edge) : "Root";

/** A node keeps its element when pruning replaces it, so that it is seen to change. @param {Scene} scene @param {number} id @returns {number} */
function origin(scene, id) {
  const { replaces } = scene.nodes[id];
  return replaces === null ? id : origin(scene, replaces);
}

/** @param {number} id @param {Look} look */
const classesOf = (id, { marks = {} }) =>
  Object.keys(marks)
    .filter((name) => marks[name].has(id))
    .join(" ");

/** @param {Spot} spot @param {Look} look */
const xOf = (spot, look) => look.moved?.get(spot.id) ?? spot.x;

/** As thick as its share of the rows. @param {Layout} layout @param {Spot} spot @param {Look} look */
function edge({ scene, box }, spot, look) {
  if (!spot.parent) return nothing;
  const [from, to] = [xOf(spot.parent, look), xOf(spot, look)];
  const [top, bend] = [spot.parent.y + box.height - 4, spot.y - GAP.down + 13];
  const path = `M${from} ${top}C${from} ${bend + 7} ${to} ${bend - 9} ${to} ${spot.y - 12}V${spot.y}`;
  const width = 1.25 + 9 * (scene.nodes[spot.id].samples / scene.nodes[0].samples);
  return svg`<path class="edge ${classesOf(spot.id, look)}" d=${path} stroke-width=${width.toFixed(1)} />`;
}

/** @param {Spot} spot @param {Layout["box"]} box */
const foldHandle = ({ folded }, box) =>
  svg`<g class="fold" transform="translate(${box.width / 2} ${box.height + 3})">
    <circle class="reach" r="14" /><circle r="7.5" /><path d=${folded ? "M-3.5 0h7M0-3.5v7" : "M-3.5 0h7"} />
    <title>${folded ? "Unfold" : "Fold"} this branch</title>
  </g>`;

/** @param {Layout} layout @param {Spot} spot @param {Look} look */
function node({ scene, box }, spot, look) {
  const record = scene.nodes[spot.id];
  const status = statusOf(scene, spot, look);
  const { distant = false } = look;
  const item = look.focus !== undefined;
  const ifItem = (/** @type {unknown} */ value) => (item ? value : nothing);
  const siblings = spot.parent?.children ?? [spot];
  const contents = () =>
    svg`<title>${describe(scene, record, status, conditionOf(scene, spot))}</title>
      <g aria-hidden="true">
        ${nodeFace(scene, record, status, box, distant)}
        ${spot.parent ? svg`<g class="condition" transform="translate(${box.width / 2} -14)">${pill(record.edge, distant ? FACES.far : FACES.edge, box.width + GAP.across - 4)}</g>` : nothing}
        ${item && status.role === "split" ? foldHandle(spot, box) : nothing}
      </g>`;
  return svg`<g class="node ${status.role} ${classesOf(spot.id, look)}" data-node=${spot.id}
    style="translate: ${xOf(spot, look) - box.width / 2}px ${spot.y}px"
    role=${ifItem("treeitem")} tabindex=${ifItem(spot.id === look.focus ? 0 : -1)}
    aria-level=${ifItem(Math.round(spot.y / (box.height + GAP.down)) + 1)}
    aria-posinset=${ifItem(siblings.indexOf(spot) + 1)} aria-setsize=${ifItem(siblings.length)}
    aria-selected=${ifItem(look.marks?.current?.has(spot.id) ?? false)}
    aria-expanded=${ifItem(status.role === "split" ? !spot.folded : nothing)}
  >${guard([record, status.role, status.title, distant, spot.folded], contents)}</g>`;
}

/** The boxes of some nodes, without their edges. @param {Layout} layout @param {Spot[]} spots @param {Look} look */
export const drawNodes = (layout, spots, look) =>
  repeat(
    spots,
    (spot) => origin(layout.scene, spot.id),
    (spot) => node(layout, spot, look),
  );

/** @param {Layout} layout @param {Look} look */
export function drawTree(layout, look) {
  const { within = layout.bounds } = look;
  const { width, height } = layout.box;
  /** @param {Spot} spot @param {Spot} other */
  const spans = (spot, other) =>
    Math.max(xOf(spot, look), xOf(other, look)) + width >= within.left &&
    Math.min(xOf(spot, look), xOf(other, look)) - width <= within.right &&
    spot.y + height >= within.top &&
    other.y - GAP.down <= within.bottom;
  const spots = [...layout.spots.values()];
  const edges = spots.filter((spot) => spot.parent && spans(spot, spot.parent));
  const nodes = spots.filter((spot) => spot.id === look.focus || spans(spot, spot));
  return svg`<g aria-hidden="true">${repeat(
    edges,
    (spot) => origin(layout.scene, spot.id),
    (spot) => edge(layout, spot, look),
  )}</g>${drawNodes(layout, nodes, look)}`;
}

/** @param {Layout} layout @param {Iterable<Spot>} spots */
export const sketchEdges = ({ box }, spots) =>
  Array.from(spots, ({ x, y, parent }) =>
    parent ? `M${parent.x} ${parent.y + box.height}L${x} ${y}` : "",
  ).join("");

/** @param {Layout} layout @param {Spot[]} spots */
export const sketchBoxes = ({ box }, spots) =>
  spots.map(({ x, y }) => `M${x - box.width / 2} ${y}h${box.width}v${box.height}h${-box.width}Z`).join("");

/** The tree with no words, in a few paths however many nodes it has. Leaves have their colours. @param {Layout} layout @param {number} index */
export function sketchTree(layout, index) {
  const { scene, spots } = layout;
  const colourOf = (/** @type {Spot} */ { id }) => {
    const { children, decided, prediction: predicted } = scene.nodes[id];
    return children.length || decided > index ? "var(--line-strong)" : targetColour(scene, predicted);
  };
  const byColour = [...Map.groupBy(spots.values(), colourOf)];
  return svg`<g class="sketch" aria-hidden="true"><path class="lines" d=${sketchEdges(layout, spots.values())} />
    ${byColour.map(([colour, same]) => svg`<path d=${sketchBoxes(layout, same)} fill=${colour} stroke=${colour} />`)}</g>`;
}

/** The `viewBox` that holds a whole tree, for a still picture of it. @param {Layout} layout */
export const viewBoxOf = ({ bounds: { left, top, right, bottom } }) =>
  `${left - 4} ${top - 4} ${right - left + 8} ${bottom - top + 8}`;
