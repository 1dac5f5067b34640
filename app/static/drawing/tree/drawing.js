// A laid-out tree as SVG. It knows nothing of the explorer, so any tree can be drawn with it.

import { guard, html, nothing, repeat, svg } from "lit-html";
import { briefPrediction, condition, plural } from "treestep/core/format";
import { statusAt } from "treestep/core/tree-at-step";
import { briefEdge, COMPACT_FACES, FACES, REASON_FACE } from "treestep/drawing/tree/figures";
import { pill } from "treestep/drawing/tree/lettering";
import { describe, nodeFace } from "treestep/drawing/tree/node";
import { MARGIN } from "treestep/drawing/tree/scales";
import { fittedList } from "treestep/drawing/tree/text";

/** @import { Bounds, Layout, Spot } from "treestep/drawing/tree/layout" */
/** @import { Status } from "treestep/drawing/tree/node" */

/**
 * @typedef {object} Look
 * @property {number} index The step, from 0: nodes decided after it are still waiting.
 * @property {boolean} [wordless] Only the boxes, over a sketch.
 * @property {Bounds} [within] Leave out what lies beyond.
 * @property {Record<string, Set<number>>} [marks] The nodes that take each CSS class, with their edges.
 * @property {Map<number, string>} [titles] What waiting nodes say instead of "waiting".
 * @property {number} [focus] The node that Tab reaches. With it, the nodes are tree items that can be folded.
 */

/** The heights of the patches that hold a condition and a reason. */
const PATCH = { roomy: 17, compact: 12 };

/** @param {Scene} scene @param {Spot} spot @param {Look} look @returns {Status} */
function statusOf(scene, { id, children, folded }, { index, titles }) {
  const node = scene.nodes[id];
  if (folded || children.length)
    return { role: folded ? "folded" : "split", title: scene.features[node.column ?? 0].name };
  if (statusAt(node, index) !== "leaf") return { role: "waiting", title: titles?.get(id) ?? "waiting" };
  return { role: "leaf", title: briefPrediction(scene, node.prediction) };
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

/** @param {number} from @param {number} top @param {number} to @param {number} bottom */
const bend = (from, top, to, bottom) =>
  `C${from} ${top + (bottom - top) * 0.75} ${to} ${bottom - (bottom - top) * 0.7} ${to} ${bottom}`;

/** As thick as its share of the rows. @param {Layout} layout @param {Spot} spot @param {Look} look */
function edge({ scene, box, gap }, spot, look) {
  if (!spot.parent) return nothing;
  const { parent, lane, x, y } = spot;
  const top = parent.y + box.height - 4;
  const turns =
    lane === undefined
      ? bend(parent.x, top, x, y - 8)
      : `${bend(parent.x, top, lane, top + gap)}V${y - gap - 4}${bend(lane, y - gap - 4, x, y - 8)}`;
  const path = `M${parent.x} ${top}${turns}V${y}`;
  const width = 1.3 + (box.compact ? 5 : 9) * (scene.nodes[spot.id].samples / scene.nodes[0].samples);
  return svg`<path class="edge ${classesOf(spot.id, look)}" d=${path} stroke-width=${width.toFixed(1)} />`;
}

const foldHandle = svg`<rect class="reach" x="-14" y="-5" width="28" height="18" /><circle cy="1" r="6.5" /><path d="M-3.5 1h7" /><title>Fold this branch</title>`;

/** A part of a tree that is known only from the top hides `Infinity` leaves. @param {Spot} spot */
const hiddenBy = ({ folded }) => `+ ${folded < Infinity ? plural(folded, "leaf", "leaves") : "more"}`;

/** What stands above and below a box: its condition, and its reason or what it hides. @param {Layout} layout @param {Spot} spot @param {Status} status @param {boolean} foldable */
function trimmings({ scene, box, gap }, spot, { role }, foldable) {
  const [middle, room] = [spot.width / 2, spot.width + box.across - 2];
  const [text, face, height] = box.compact
    ? [briefEdge(spot.edge), COMPACT_FACES.edge, PATCH.compact]
    : [spot.edge, FACES.edge, PATCH.roomy];
  // A condition stands clear of its box where the levels leave room for that.
  const lift = Math.min(gap - box.down + (box.compact ? 0 : 2), 3);
  /** @param {string} name @param {unknown} content */
  const below = (name, content) =>
    svg`<g class=${name} transform="translate(${middle} ${box.height + 5.2})">${content}</g>`;
  /** @param {string} words */
  const patch = (words) => pill(words, REASON_FACE, room, PATCH.compact);
  return [
    spot.parent
      ? svg`<g class="condition" transform="translate(${middle} ${-lift - height / 2})">${pill(fittedList(text, face, room - height), face, room, height)}</g>`
      : nothing,
    {
      leaf: () => below("reason", patch(scene.nodes[spot.id].stop ?? "")),
      folded: () => below("more", patch(hiddenBy(spot))),
      split: () => (foldable ? below("fold", foldHandle) : nothing),
      waiting: () => nothing,
    }[role](),
  ];
}

/** @param {Layout} layout @param {Spot} spot @param {Look} look */
function node(layout, spot, look) {
  const { scene, box } = layout;
  const record = scene.nodes[spot.id];
  const status = statusOf(scene, spot, look);
  const item = look.focus !== undefined;
  const ifItem = (/** @type {unknown} */ value) => (item ? value : nothing);
  const branches = spot.children.length > 0 || spot.folded > 0;
  const siblings = spot.parent?.children ?? [spot];
  const contents = () =>
    svg`<title>${describe(scene, record, status, conditionOf(scene, spot), hiddenBy(spot))}</title>
      <g aria-hidden="true">${look.wordless ? svg`<rect class="box bare" width=${spot.width} height=${box.height} />` : [nodeFace(scene, record, status, box, spot.width), trimmings(layout, spot, status, item)]}</g>`;
  return svg`<g class="node ${status.role} ${classesOf(spot.id, look)}" data-node=${spot.id}
    style="translate: ${spot.x - spot.width / 2}px ${spot.y}px"
    role=${ifItem("treeitem")} tabindex=${ifItem(spot.id === look.focus ? 0 : -1)}
    aria-level=${ifItem(spot.depth + 1)}
    aria-posinset=${ifItem(siblings.indexOf(spot) + 1)} aria-setsize=${ifItem(siblings.length)}
    aria-selected=${ifItem(look.marks?.current?.has(spot.id) ?? false)}
    aria-expanded=${ifItem(branches ? !spot.folded : nothing)}
  >${guard([record, status.role, status.title, box, layout.gap, spot.width, spot.folded], contents)}</g>`;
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
  /** @param {Spot} spot @param {Spot} other */
  const spans = (spot, other) =>
    Math.max(spot.x, other.x) + spot.width >= within.left &&
    Math.min(spot.x, other.x) - spot.width <= within.right &&
    spot.y + layout.box.height >= within.top &&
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

/** The `viewBox` that holds some bounds. @param {Bounds} bounds */
export const viewBoxOf = ({ left, top, right, bottom }) =>
  `${left - MARGIN} ${top - MARGIN} ${right - left + 2 * MARGIN} ${bottom - top + 2 * MARGIN}`;

/** A picture that does not move, of the part of a tree that its layout has in view. @param {Layout} layout @param {Look} look @param {string} label */
export function stillTree(layout, look, label) {
  const { left, top, right, bottom } = layout.bounds;
  const { view } = layout;
  const shown = {
    left: Math.max(left, view.left),
    top: Math.max(top, view.top),
    right: Math.min(right, view.right),
    bottom: Math.min(bottom, view.bottom),
  };
  const [width, height] = [shown.right - shown.left + 2 * MARGIN, shown.bottom - shown.top + 2 * MARGIN];
  return html`<svg class="tree" role="img" aria-label=${label} viewBox=${viewBoxOf(shown)} width=${width} height=${height}>
    ${drawTree(layout, { ...look, within: shown })}</svg>`;
}
