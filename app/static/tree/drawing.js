// A laid-out tree as SVG. It knows nothing of the explorer, so any tree can be drawn with it.

import { guard, nothing, repeat, svg } from "lit-html";
import { condition, plural, prediction } from "treestep/format";
import { FACES } from "treestep/tree/box";
import { pill } from "treestep/tree/lettering";
import { describe, nodeFace } from "treestep/tree/node";
import { GAP } from "treestep/tree/spacing";

/** @import { Bounds, Layout, Spot } from "treestep/tree/layout" */
/** @import { Status } from "treestep/tree/node" */

/**
 * @typedef {object} Look
 * @property {number} index The step, from 0: nodes decided after it are still waiting.
 * @property {number} [distant] For a tree drawn small: say less, in type of this size.
 * @property {Bounds} [within] Leave out what lies beyond.
 * @property {Record<string, Set<number>>} [marks] The nodes that take each CSS class, with their edges.
 * @property {Map<number, string>} [titles] What waiting nodes say instead of "waiting".
 * @property {Map<number, number>} [moved] Another x for some nodes.
 * @property {number} [focus] The node that Tab reaches. With it, the nodes are tree items that can be folded.
 */

/** In larger type, a leaf's reason would run into the conditions of the next level. */
const REASONED_TYPE = 16;

/** @param {Scene} scene @param {Spot} spot @param {Look} look @returns {Status} */
function statusOf(scene, { id, children, folded }, { index, titles }) {
  const node = scene.nodes[id];
  if (folded) return { role: "folded", title: `+ ${plural(folded, "leaf", "leaves")}` };
  if (children.length) return { role: "split", title: scene.features[node.column ?? 0].name };
  if (node.children.length || node.decided > index)
    return { role: "waiting", title: titles?.get(id) ?? "waiting" };
  return { role: "leaf", title: prediction(scene, node.prediction) };
}

/** The condition that leads to a node, with its column. @param {Scene} scene @param {Spot} spot */
export const conditionOf = (scene, { edge, parent }) =>
  parent ? condition(scene.features[scene.nodes[parent.id].column ?? 0], edge) : "Root";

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
function edge({ scene, box, gap }, spot, look) {
  if (!spot.parent) return nothing;
  const [from, to] = [xOf(spot.parent, look), xOf(spot, look)];
  const [top, bottom] = [spot.parent.y + box.height - 4, spot.y - 12];
  const path = `M${from} ${top}C${from} ${top + gap * 0.62} ${to} ${bottom - gap * 0.55} ${to} ${bottom}V${spot.y}`;
  const width = (look.distant ?? 12) / 9 + 9 * (scene.nodes[spot.id].samples / scene.nodes[0].samples);
  return svg`<path class="edge ${classesOf(spot.id, look)}" d=${path} stroke-width=${width.toFixed(1)} />`;
}

/** @param {Spot} spot @param {Layout["box"]} box */
const foldHandle = ({ folded }, box) =>
  svg`<g class="fold" transform="translate(${box.width / 2} ${box.height + 3})">
    <circle class="reach" r="14" /><circle r="7.5" /><path d=${folded ? "M-3.5 0h7M0-3.5v7" : "M-3.5 0h7"} />
    <title>${folded ? "Unfold" : "Fold"} this branch</title>
  </g>`;

/** @param {Layout} layout @param {Spot} spot @param {Look} look */
function node({ scene, box, gap }, spot, look) {
  const record = scene.nodes[spot.id];
  const status = statusOf(scene, spot, look);
  const { distant } = look;
  const edgeFace = distant ? { ...FACES.edge, size: Math.min(distant * 0.95, gap * 0.5) } : FACES.edge;
  const reasonFace = { ...edgeFace, size: edgeFace.size * 0.88 };
  const reasoned = status.role === "leaf" && (distant ?? 0) <= REASONED_TYPE;
  const item = look.focus !== undefined;
  const ifItem = (/** @type {unknown} */ value) => (item ? value : nothing);
  const answer = distant ? spot.edge.replace(/ or missing$/, " or ?") : spot.edge;
  const branches = spot.children.length > 0 || spot.folded > 0;
  const siblings = spot.parent?.children ?? [spot];
  const contents = () =>
    svg`<title>${describe(scene, record, status, conditionOf(scene, spot))}</title>
      <g aria-hidden="true">
        ${nodeFace(scene, record, status, box, distant)}
        ${reasoned ? svg`<g class="reason" transform="translate(${box.width / 2} ${box.height + reasonFace.size - 4.5})">${pill(record.stop ?? "", reasonFace, box.width + GAP.across - 4)}</g>` : nothing}
        ${spot.parent ? svg`<g class="condition" transform="translate(${box.width / 2} ${-8 - edgeFace.size / 2})">${pill(answer, edgeFace, box.width + GAP.across - 4)}</g>` : nothing}
        ${item && branches ? foldHandle(spot, box) : nothing}
      </g>`;
  return svg`<g class="node ${status.role} ${classesOf(spot.id, look)}" data-node=${spot.id}
    style="translate: ${xOf(spot, look) - box.width / 2}px ${spot.y}px"
    role=${ifItem("treeitem")} tabindex=${ifItem(spot.id === look.focus ? 0 : -1)}
    aria-level=${ifItem(Math.round(spot.y / (box.height + gap)) + 1)}
    aria-posinset=${ifItem(siblings.indexOf(spot) + 1)} aria-setsize=${ifItem(siblings.length)}
    aria-selected=${ifItem(look.marks?.current?.has(spot.id) ?? false)}
    aria-expanded=${ifItem(branches ? !spot.folded : nothing)}
  >${guard([record, status.role, status.title, distant, gap, spot.folded], contents)}</g>`;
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
    other.y - layout.gap <= within.bottom;
  const spots = [...layout.spots.values()];
  const edges = spots.filter((spot) => spot.parent && spans(spot, spot.parent));
  const nodes = spots.filter((spot) => spot.id === look.focus || spans(spot, spot));
  return svg`<g aria-hidden="true">${repeat(
    edges,
    (spot) => origin(layout.scene, spot.id),
    (spot) => edge(layout, spot, look),
  )}</g>${drawNodes(layout, nodes, look)}`;
}

/** The `viewBox` that holds a whole tree, for a still picture of it. @param {Layout} layout */
export const viewBoxOf = ({ bounds: { left, top, right, bottom } }) =>
  `${left - 4} ${top - 4} ${right - left + 8} ${bottom - top + 8}`;
