// One member as a small picture: its top branches, with the leaves in their colours.

import { html, svg } from "lit-html";
import { scaleColour, targetColour } from "treestep/core/palette";

const [WIDTH, HEIGHT, MARGIN] = [72, 42, 5];

/** Leaves stand evenly in order, and a parent above the middle of its children. @param {MemberSketch} sketch */
function layOut({ parents }) {
  const children = Map.groupBy(parents.keys(), (node) => parents[node]);
  /** @type {{ across: number, depth: number }[]} */
  const places = [];
  let ends = 0;
  /** @type {(node: number, depth: number) => number} */
  const place = (node, depth) => {
    const below = children.get(node)?.map((child) => place(child, depth + 1)) ?? [ends++];
    places[node] = { across: (below[0] + below[below.length - 1]) / 2, depth };
    return places[node].across;
  };
  place(0, 0);
  const deepest = Math.max(...places.map(({ depth }) => depth));
  const [step, drop] = [
    Math.min((WIDTH - 2 * MARGIN) / ends, 26),
    Math.min((HEIGHT - 2 * MARGIN) / deepest, 22),
  ];
  const spots = places.map(({ across, depth }) => [
    (WIDTH / 2 + step * (across - (ends - 1) / 2)).toFixed(1),
    (HEIGHT / 2 + drop * (depth - deepest / 2)).toFixed(1),
  ]);
  return { spots, ends: [...parents.keys()].filter((node) => !children.has(node)) };
}

/** Residuals have a scale of their own, with zero in its middle. @param {Scene} scene @param {MemberSketch} sketch @returns {(node: number) => string} */
function colouring(scene, { predictions }) {
  if (scene.settings.ensemble !== "gradient") return (node) => targetColour(scene, predictions[node]);
  const reach = Math.max(...predictions.map(Math.abs)) || 1;
  return (node) => scaleColour(0.5 + predictions[node] / reach / 2);
}

/** @param {Scene} scene @param {MemberSketch} sketch */
export function thumbnail(scene, sketch) {
  const { spots, ends } = layOut(sketch);
  const edges = sketch.parents.map((parent, node) =>
    parent === null ? "" : `M${spots[parent]}L${spots[node]}`,
  );
  const dot = Math.max(3.2, Math.min(9, 22 / Math.sqrt(ends.length)));
  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" aria-hidden="true">
    <path class="branches" d=${edges.join("")} />
    ${[...Map.groupBy(ends, colouring(scene, sketch))].map(
      ([colour, same]) =>
        svg`<path stroke=${colour} stroke-width=${dot} d=${same.map((node) => `M${spots[node]}h0`).join("")} />`,
    )}
  </svg>`;
}
