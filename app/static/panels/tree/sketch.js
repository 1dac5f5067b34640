// A simplified tree, drawn in a few paths however many nodes it has: for the zoomed-out view and the minimap.

import { svg } from "lit-html";
import { targetColour } from "treestep/core/palette";
import { pill, textWidth, truncate } from "treestep/drawing/tree/text";
import { overlaps } from "treestep/drawing/tree/viewport";

/** @import { Layout, Vertex } from "treestep/drawing/tree/layout" */

const LABEL = { size: 11, weight: 500, widestName: 130, height: 20, most: 60 };

/** @param {Vertex} vertex */
const middleOf = ({ left, box }) => left + box.width / 2;

/** @param {Iterable<Vertex>} vertices */
const sketchEdges = (vertices) => Array.from(vertices, ({ path }) => path).join("");

/** Narrower than the boxes, so that neighbours stay apart. @param {Vertex[]} vertices */
const sketchBoxes = (vertices) =>
  vertices
    .map(
      ({ left, top, box: { width, height } }) =>
        `M${left + width * 0.08} ${top}h${width * 0.84}v${height}h${-width * 0.84}Z`,
    )
    .join("");

/** Leaves have their colours. @param {Layout} layout */
export function sketchTree({ scene, vertices }) {
  const colourOf = (/** @type {Vertex} */ { id, role }) =>
    role === "leaf" ? targetColour(scene, scene.nodes[id].prediction) : "var(--line-strong)";
  const byColour = [...Map.groupBy(vertices.values(), colourOf)];
  return svg`<g class="sketch" aria-hidden="true"><path class="lines" d=${sketchEdges(vertices.values())} />
    ${byColour.map(([colour, same]) => svg`<path d=${sketchBoxes(same)} fill=${colour} stroke=${colour} />`)}</g>`;
}

/** The highlights, drawn over a sketch. @param {Layout} layout @param {Record<string, Set<number>>} highlights */
export function sketchHighlights(layout, highlights) {
  const marked = (/** @type {string} */ name) =>
    [...highlights[name]].flatMap((id) => layout.vertices.get(id) ?? []);
  return svg`<g class="sketch" aria-hidden="true">
    <path class="lines trail" d=${sketchEdges(["trail", "judged", "probed"].flatMap(marked))} />
    <path class="highlighted" d=${sketchBoxes(["current", "lit"].flatMap(marked))} />
  </g>`;
}

/**
 * Labels for the splits of the largest visible nodes, wherever there is room. They are positioned in screen
 * coordinates, so they do not scale.
 * @param {Layout} layout @param {import("treestep/panels/tree/camera").Camera} camera
 */
export function splitLabels({ scene, vertices }, { transform, scaleY, visible }) {
  const inView = (/** @type {Vertex} */ vertex) => overlaps(visible, vertex.bounds);
  const splits = [...vertices.values()].filter((vertex) => vertex.children.length && inView(vertex));
  splits.sort((a, b) => scene.nodes[b.id].samples - scene.nodes[a.id].samples);
  const levels = Map.groupBy(vertices.values(), ({ top }) => top);
  /** @type {{ text: string, x: number, y: number, width: number }[]} */
  const labels = [];
  for (const split of splits.slice(0, LABEL.most)) {
    const { id, top: y, box, children } = split;
    const x = middleOf(split);
    const { question, column } = scene.nodes[id];
    const name = truncate(scene.features[column ?? 0].name, LABEL, LABEL.widestName);
    const text = question?.kind === "threshold" ? `${name} ${children[0].edge}` : name;
    const width = textWidth(text, LABEL) + 16;
    const centre = { x: transform.x + transform.k * x, y: transform.y + scaleY * (y + box.height / 2) };
    const isFree = labels.every(
      (other) =>
        Math.abs(other.y - centre.y) >= LABEL.height ||
        Math.abs(other.x - centre.x) >= (other.width + width) / 2,
    );
    const hides = (levels.get(y) ?? []).some(
      (other) =>
        other.id !== id && transform.k * (Math.abs(middleOf(other) - x) - other.box.width / 2) < width / 2,
    );
    if (isFree && !hides && transform.k * Math.min(x - visible.left, visible.right - x) > width / 2)
      labels.push({ text, width, ...centre });
  }
  return svg`<g class="condition split-labels" aria-hidden="true">${labels.map(
    ({ text, x, y, width }) =>
      svg`<g transform="translate(${x} ${y})">${pill({ text, width }, LABEL, LABEL.height - 3)}</g>`,
  )}</g>`;
}
