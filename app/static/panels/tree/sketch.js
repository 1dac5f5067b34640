// A simplified tree, drawn in a few paths however many nodes it has: for the zoomed-out view and the minimap.

import { svg } from "lit-html";
import { targetColour } from "treestep/core/palette";
import { pill, textWidth, truncate } from "treestep/drawing/tree/text";

/** @import { Layout, Vertex } from "treestep/drawing/tree/layout" */

const LABEL = { size: 11, weight: 500, widestName: 130, height: 20, most: 60 };

/** @param {Layout} layout @param {Iterable<Vertex>} vertices */
const sketchEdges = ({ box }, vertices) =>
  Array.from(vertices, ({ x, y, parent }) =>
    parent ? `M${parent.x} ${parent.y + box.height}L${x} ${y}` : "",
  ).join("");

/** Narrower than the boxes, so that neighbours stay apart. @param {Layout} layout @param {Vertex[]} vertices */
const sketchBoxes = ({ box }, vertices) =>
  vertices
    .map(({ x, y, width }) => `M${x - width * 0.42} ${y}h${width * 0.84}v${box.height}h${-width * 0.84}Z`)
    .join("");

/** Leaves have their colours. @param {Layout} layout @param {number} index */
export function sketchTree(layout, index) {
  const { scene, vertices } = layout;
  const colourOf = (/** @type {Vertex} */ { id }) => {
    const { children, decided, prediction: predicted } = scene.nodes[id];
    return children.length || decided > index ? "var(--line-strong)" : targetColour(scene, predicted);
  };
  const byColour = [...Map.groupBy(vertices.values(), colourOf)];
  return svg`<g class="sketch" aria-hidden="true"><path class="lines" d=${sketchEdges(layout, vertices.values())} />
    ${byColour.map(([colour, same]) => svg`<path d=${sketchBoxes(layout, same)} fill=${colour} stroke=${colour} />`)}</g>`;
}

/** The highlights, drawn over a sketch. @param {Layout} layout @param {Record<string, Set<number>>} highlights */
export function sketchHighlights(layout, highlights) {
  const marked = (/** @type {string} */ name) =>
    [...highlights[name]].flatMap((id) => layout.vertices.get(id) ?? []);
  return svg`<g class="sketch" aria-hidden="true">
    <path class="lines trail" d=${sketchEdges(layout, ["trail", "judged", "probed"].flatMap(marked))} />
    <path class="highlighted" d=${sketchBoxes(layout, ["current", "lit"].flatMap(marked))} />
  </g>`;
}

/**
 * Labels for the splits of the largest visible nodes, wherever there is room. They are positioned in screen
 * coordinates, so they do not scale.
 * @param {Layout} layout @param {import("treestep/panels/tree/camera").Camera} camera
 */
export function splitLabels({ scene, vertices, box }, { transform, scaleY, visible }) {
  const inView = (/** @type {Vertex} */ { x, y }) =>
    x > visible.left && x < visible.right && y > visible.top - box.height;
  const splits = [...vertices.values()].filter((vertex) => vertex.children.length && inView(vertex));
  splits.sort((a, b) => scene.nodes[b.id].samples - scene.nodes[a.id].samples);
  const levels = Map.groupBy(vertices.values(), ({ y }) => y);
  /** @type {{ text: string, x: number, y: number, width: number }[]} */
  const labels = [];
  for (const { id, x, y, children } of splits.slice(0, LABEL.most)) {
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
      (other) => other.id !== id && transform.k * (Math.abs(other.x - x) - other.width / 2) < width / 2,
    );
    if (isFree && !hides && transform.k * Math.min(x - visible.left, visible.right - x) > width / 2)
      labels.push({ text, width, ...centre });
  }
  return svg`<g class="condition split-labels" aria-hidden="true">${labels.map(
    ({ text, x, y, width }) =>
      svg`<g transform="translate(${x} ${y})">${pill(text, LABEL, width, LABEL.height - 3)}</g>`,
  )}</g>`;
}
