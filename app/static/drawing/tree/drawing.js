// Draws a laid-out tree as SVG. It does not depend on the explorer, so it can draw any tree.

import { guard, html, nothing, repeat, svg } from "lit-html";
import { briefPrediction, condition, plural } from "treestep/core/format";
import { statusAt } from "treestep/core/tree-at-step";
import { briefEdge, COMPACT_FONTS, FONTS, REASON_FONT } from "treestep/drawing/tree/labels";
import { describe, nodeBox } from "treestep/drawing/tree/node";
import { pill, truncateList } from "treestep/drawing/tree/text";
import { MARGIN } from "treestep/drawing/tree/viewport";

/** @import { Bounds, Layout, Vertex } from "treestep/drawing/tree/layout" */
/** @import { Status } from "treestep/drawing/tree/node" */

/**
 * @typedef {object} DrawOptions
 * @property {number} index The step, from 0: nodes decided after it are still waiting.
 * @property {boolean} [boxOnly] Only the boxes, over a sketch.
 * @property {Bounds} [within] Leave out what lies beyond.
 * @property {Record<string, Set<number>>} [highlights] The nodes that take each CSS class, with their edges.
 * @property {Map<number, string>} [titles] What waiting nodes say instead of "waiting".
 * @property {number} [focus] The node that Tab reaches. With it, the nodes are tree items that can be folded.
 */

/** The heights of the pills that show an edge's condition and a leaf's stop reason. */
const PILL_HEIGHT = { large: 17, compact: 12 };

/** @param {Scene} scene @param {Vertex} vertex @param {DrawOptions} options @returns {Status} */
function statusOf(scene, { id, children, folded }, { index, titles }) {
  const node = scene.nodes[id];
  if (folded || children.length)
    return { role: folded ? "folded" : "split", title: scene.features[node.column ?? 0].name };
  if (statusAt(node, index) !== "leaf") return { role: "waiting", title: titles?.get(id) ?? "waiting" };
  return { role: "leaf", title: briefPrediction(scene, node.prediction) };
}

/** The condition that leads to a node, with its column. @param {Scene} scene @param {Vertex} vertex */
export const conditionOf = (scene, { edge, parent }) =>
  parent ? condition(scene.features[scene.nodes[parent.id].column ?? 0], edge) : "Root";

/** The id that keys a node's element. A pruned node keeps its element, so that the change is animated. @param {Scene} scene @param {number} id @returns {number} */
function elementKey(scene, id) {
  const { replaces } = scene.nodes[id];
  return replaces === null ? id : elementKey(scene, replaces);
}

/** @param {number} id @param {DrawOptions} options */
const classesOf = (id, { highlights = {} }) =>
  Object.keys(highlights)
    .filter((name) => highlights[name].has(id))
    .join(" ");

/** @param {number} from @param {number} top @param {number} to @param {number} bottom */
const curve = (from, top, to, bottom) =>
  `C${from} ${top + (bottom - top) * 0.75} ${to} ${bottom - (bottom - top) * 0.7} ${to} ${bottom}`;

/** The edge into a node. Its width shows the node's share of the rows. @param {Layout} layout @param {Vertex} vertex @param {DrawOptions} options */
function edge({ scene, box, gap }, vertex, options) {
  if (!vertex.parent) return nothing;
  const { parent, lane, x, y } = vertex;
  const top = parent.y + box.height - 4;
  const turns =
    lane === undefined
      ? curve(parent.x, top, x, y - 8)
      : `${curve(parent.x, top, lane, top + gap)}V${y - gap - 4}${curve(lane, y - gap - 4, x, y - 8)}`;
  const path = `M${parent.x} ${top}${turns}V${y}`;
  const width = 1.3 + (box.compact ? 5 : 9) * (scene.nodes[vertex.id].samples / scene.nodes[0].samples);
  return svg`<path class="edge ${classesOf(vertex.id, options)}" data-edge=${vertex.id} d=${path} stroke-width=${width.toFixed(1)} />`;
}

const foldHandle = svg`<rect class="reach" x="-14" y="-5" width="28" height="18" /><circle cy="1" r="6.5" /><path d="M-3.5 1h7" /><title>Fold this branch</title>`;

/** `folded` is `Infinity` where the server sent only the top of a tree. @param {Vertex} vertex */
const hiddenBy = ({ folded }) => `+ ${folded < Infinity ? plural(folded, "leaf", "leaves") : "more"}`;

/** The labels outside a box: its condition above, and its stop reason or fold control below. @param {Layout} layout @param {Vertex} vertex @param {Status} status @param {boolean} foldable */
function outerLabels({ scene, box, gap }, vertex, { role }, foldable) {
  const [middle, room] = [vertex.width / 2, vertex.width + box.across - 2];
  const [text, font, height] = box.compact
    ? [briefEdge(vertex.edge), COMPACT_FONTS.edge, PILL_HEIGHT.compact]
    : [vertex.edge, FONTS.edge, PILL_HEIGHT.large];
  // Lift the condition off its box if the gap between levels allows.
  const lift = Math.min(gap - box.down + (box.compact ? 0 : 2), 3);
  /** @param {string} name @param {unknown} content */
  const below = (name, content) =>
    svg`<g class=${name} transform="translate(${middle} ${box.height + 5.2})">${content}</g>`;
  /** @param {string} words */
  const smallPill = (words) => pill(words, REASON_FONT, room, PILL_HEIGHT.compact);
  return [
    vertex.parent
      ? svg`<g class="condition" transform="translate(${middle} ${-lift - height / 2})">${pill(truncateList(text, font, room - height), font, room, height)}</g>`
      : nothing,
    {
      leaf: () => below("reason", smallPill(scene.nodes[vertex.id].stop ?? "")),
      folded: () => below("more", smallPill(hiddenBy(vertex))),
      split: () => (foldable ? below("fold", foldHandle) : nothing),
      waiting: () => nothing,
    }[role](),
  ];
}

/** @param {Layout} layout @param {Vertex} vertex @param {DrawOptions} options */
function node(layout, vertex, options) {
  const { scene, box } = layout;
  const record = scene.nodes[vertex.id];
  const status = statusOf(scene, vertex, options);
  const item = options.focus !== undefined;
  const ifItem = (/** @type {unknown} */ value) => (item ? value : nothing);
  const branches = vertex.children.length > 0 || vertex.folded > 0;
  const siblings = vertex.parent?.children ?? [vertex];
  const contents = () =>
    svg`<title>${describe(scene, record, status, conditionOf(scene, vertex), hiddenBy(vertex))}</title>
      <g aria-hidden="true">${options.boxOnly ? svg`<rect class="box bare" width=${vertex.width} height=${box.height} />` : [nodeBox(scene, record, status, box, vertex.width), outerLabels(layout, vertex, status, item)]}</g>`;
  return svg`<g class="node ${status.role} ${classesOf(vertex.id, options)}" data-node=${vertex.id}
    data-box="${vertex.x - vertex.width / 2} ${vertex.y} ${vertex.width} ${box.height}"
    style="translate: ${vertex.x - vertex.width / 2}px ${vertex.y}px"
    role=${ifItem("treeitem")} tabindex=${ifItem(vertex.id === options.focus ? 0 : -1)}
    aria-level=${ifItem(vertex.depth + 1)}
    aria-posinset=${ifItem(siblings.indexOf(vertex) + 1)} aria-setsize=${ifItem(siblings.length)}
    aria-selected=${ifItem(options.highlights?.current?.has(vertex.id) ?? false)}
    aria-expanded=${ifItem(branches ? !vertex.folded : nothing)}
  >${guard([record, status.role, status.title, box, layout.gap, vertex.width, vertex.folded], contents)}</g>`;
}

/** The boxes of some nodes, without their edges. @param {Layout} layout @param {Vertex[]} vertices @param {DrawOptions} options */
export const drawNodes = (layout, vertices, options) =>
  repeat(
    vertices,
    (vertex) => elementKey(layout.scene, vertex.id),
    (vertex) => node(layout, vertex, options),
  );

/** @param {Layout} layout @param {DrawOptions} options */
export function drawTree(layout, options) {
  const { within = layout.bounds } = options;
  /** @param {Vertex} vertex @param {Vertex} other */
  const spans = (vertex, other) =>
    Math.max(vertex.x, other.x) + vertex.width >= within.left &&
    Math.min(vertex.x, other.x) - vertex.width <= within.right &&
    vertex.y + layout.box.height >= within.top &&
    other.y - layout.gap <= within.bottom;
  const vertices = [...layout.vertices.values()];
  const edges = vertices.filter((vertex) => vertex.parent && spans(vertex, vertex.parent));
  const nodes = vertices.filter((vertex) => vertex.id === options.focus || spans(vertex, vertex));
  const key = (/** @type {Vertex} */ { id }) => elementKey(layout.scene, id);
  const lines = repeat(edges, key, (vertex) => edge(layout, vertex, options));
  return svg`<g aria-hidden="true">${lines}</g><g class="rows"></g>${drawNodes(layout, nodes, options)}<g class="marks"></g>`;
}

/** The `viewBox` that holds some bounds. @param {Bounds} bounds */
export const viewBoxOf = ({ left, top, right, bottom }) =>
  `${left - MARGIN} ${top - MARGIN} ${right - left + 2 * MARGIN} ${bottom - top + 2 * MARGIN}`;

/** A static picture of the part of the tree that is in `layout.view`. @param {Layout} layout @param {DrawOptions} options @param {string} label */
export function staticTree(layout, options, label) {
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
    ${drawTree(layout, { ...options, within: shown })}</svg>`;
}
