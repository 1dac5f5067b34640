// A tree from far away, in a few paths however many nodes it has: for the far view, the map and thumbnails.

import { svg } from "lit-html";
import { targetColour } from "treestep/core/palette";
import { pill } from "treestep/drawing/tree/lettering";
import { fitted, textWidth } from "treestep/drawing/tree/text";

/** @import { Layout, Spot } from "treestep/drawing/tree/layout" */

const SIGN = { size: 11, weight: 500, widestName: 130, height: 20, most: 60 };

/** @param {Layout} layout @param {Iterable<Spot>} spots */
const sketchEdges = ({ box }, spots) =>
  Array.from(spots, ({ x, y, parent }) =>
    parent ? `M${parent.x} ${parent.y + box.height}L${x} ${y}` : "",
  ).join("");

/** Narrower than the boxes, so that neighbours stay apart. @param {Layout} layout @param {Spot[]} spots */
const sketchBoxes = ({ box }, spots) =>
  spots
    .map(({ x, y, width }) => `M${x - width * 0.42} ${y}h${width * 0.84}v${box.height}h${-width * 0.84}Z`)
    .join("");

/** Leaves have their colours. @param {Layout} layout @param {number} index */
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

/** What a step singles out, over a sketch. @param {Layout} layout @param {Record<string, Set<number>>} marks */
export function sketchMarks(layout, marks) {
  const marked = (/** @type {string} */ name) => [...marks[name]].flatMap((id) => layout.spots.get(id) ?? []);
  return svg`<g class="sketch" aria-hidden="true">
    <path class="lines trail" d=${sketchEdges(layout, ["trail", "judged", "probed"].flatMap(marked))} />
    <path class="singled" d=${sketchBoxes(layout, ["current", "lit"].flatMap(marked))} />
  </g>`;
}

/**
 * The questions of the largest nodes in view, wherever there is room, as a map names its cities.
 * They are placed in the screen's own coordinates.
 * @param {Layout} layout @param {import("treestep/panels/tree/camera").Camera} camera
 */
export function signposts({ scene, spots, box }, { shot, tall, seen }) {
  const splits = [...spots.values()]
    .filter(
      ({ x, y, children }) => children.length && x > seen.left && x < seen.right && y > seen.top - box.height,
    )
    .sort((a, b) => scene.nodes[b.id].samples - scene.nodes[a.id].samples);
  const levels = Map.groupBy(spots.values(), ({ y }) => y);
  /** @type {{ text: string, x: number, y: number, width: number }[]} */
  const placed = [];
  for (const { id, x, y, children } of splits.slice(0, SIGN.most)) {
    const { question, column } = scene.nodes[id];
    const name = fitted(scene.features[column ?? 0].name, SIGN, SIGN.widestName);
    const text = question?.kind === "threshold" ? `${name} ${children[0].edge}` : name;
    const width = textWidth(text, SIGN) + 16;
    const sign = { text, width, x: shot.x + shot.k * x, y: shot.y + tall * (y + box.height / 2) };
    const clear = placed.every(
      (other) =>
        Math.abs(other.y - sign.y) >= SIGN.height || Math.abs(other.x - sign.x) >= (other.width + width) / 2,
    );
    const hides = (levels.get(y) ?? []).some(
      (other) => other.id !== id && shot.k * (Math.abs(other.x - x) - other.width / 2) < width / 2,
    );
    if (clear && !hides && shot.k * Math.min(x - seen.left, seen.right - x) > width / 2) placed.push(sign);
  }
  return svg`<g class="condition signposts" aria-hidden="true">${placed.map(
    ({ text, x, y, width }) =>
      svg`<g transform="translate(${x} ${y})">${pill(text, SIGN, width, SIGN.height - 3)}</g>`,
  )}</g>`;
}
