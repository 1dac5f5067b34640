// During a run, each leaf is covered by a bin, in which its rows line up.

import { nothing, svg } from "lit-html";
import { briefPrediction, count } from "treestep/core/format";
import { targetColour } from "treestep/core/palette";
import { textWidth, truncate } from "treestep/drawing/tree/text";

/** @import { NodeBox, Place } from "treestep/explorer/flow/routes" */
/** @import { Trip } from "treestep/explorer/flow/trips" */

/** The distance between rows. All bins share one, so that their areas compare, unless it would be under `shared`. */
const PITCH = { most: 11, shared: 6, step: 0.25 };
const PADDING = 2;
const LABEL = { font: { size: 10, weight: 650 }, height: 12, fromHeight: 26 };
/** The room at the end of a low bin for its number of mistakes. */
const COUNT_WIDTH = 13;

/** @typedef {{ id: number, box: NodeBox, trips: Trip[], label: string, area: Omit<NodeBox, "folded">, pitch: number }} Bin */

/** The largest pitch at which so many rows fit. @param {Bin["area"]} area @param {number} rows */
function pitchFor({ width, height }, rows) {
  let pitch = PITCH.most;
  while (pitch > 2 * PITCH.step && Math.floor(width / pitch) * Math.floor(height / pitch) < rows)
    pitch -= PITCH.step;
  return pitch;
}

/** The label stands above the rows in a tall box, and before them in a low one. @param {NodeBox} box @param {string} text @param {boolean} counted */
function divide({ left, top, width, height }, text, counted) {
  const above = height >= LABEL.fromHeight;
  const label = truncate(text, LABEL.font, above ? width - 4 * PADDING : 0.55 * width);
  const [before, over] = above ? [0, LABEL.height] : [textWidth(label, LABEL.font) + 3 * PADDING, 0];
  const after = counted && !above ? COUNT_WIDTH : 0;
  const area = {
    left: left + PADDING + before,
    top: top + PADDING + over,
    width: Math.max(width - 2 * PADDING - before - after, PADDING),
    height: height - 2 * PADDING - over,
  };
  return { label, area };
}

/**
 * A bin for each drawn node at which rows end: a leaf, a folded node, or a split that has no branch for them.
 * @param {Scene} scene @param {TreeAtStep} tree @param {Map<number, NodeBox>} boxes @param {Trip[]} trips In order of arrival.
 * @returns {Bin[]}
 */
export function binsFor(scene, tree, boxes, trips) {
  const ending = Map.groupBy(trips, ({ path }) => path.find((id) => boxes.get(id)?.folded) ?? path.at(-1));
  const bins = [...boxes].flatMap(([id, box]) => {
    const { column, prediction } = scene.nodes[id];
    const isLeaf = !tree.children.has(id);
    if (!isLeaf && !box.folded && !ending.has(id)) return [];
    const own = (ending.get(id) ?? []).toSorted((a, b) => Number(a.wrong) - Number(b.wrong));
    const { label, area } = divide(
      box,
      isLeaf ? briefPrediction(scene, prediction) : scene.features[column ?? 0].name,
      own.some(({ wrong }) => wrong),
    );
    return { id, box, trips: own, label, area, pitch: pitchFor(area, own.length) };
  });
  const shared = Math.max(Math.min(...bins.map(({ pitch }) => pitch)), PITCH.shared);
  return bins.map((bin) => ({ ...bin, pitch: Math.min(bin.pitch, shared) }));
}

/** Rows fill a bin column by column, with the mistakes last, so that it reads as a bar. @param {Bin} bin @param {number} at @returns {Place} */
export function slotIn({ area, pitch, trips }, at) {
  const down = Math.max(Math.min(Math.floor(area.height / pitch), trips.length), 1);
  const top = area.top + (area.height - down * pitch) / 2;
  return [area.left + (Math.floor(at / down) + 0.5) * pitch, top + ((at % down) + 0.5) * pitch];
}

/** @param {Scene} scene @param {TreeAtStep} tree @param {Bin} bin */
export function drawBin(scene, tree, { id, box, label }) {
  const { left, top, width, height } = box;
  const colour = tree.children.has(id) ? "var(--faint)" : targetColour(scene, scene.nodes[id].prediction);
  const middle = height >= LABEL.fromHeight ? PADDING + LABEL.height / 2 : height / 2;
  return svg`<g class="flow-bin" style="--colour: ${colour}">
    <rect x=${left} y=${top} width=${width} height=${height} rx=${Math.min(height / 5, 7)} />
    <text x=${left + 2 * PADDING} y=${top + middle}>${label}</text></g>`;
}

/** The number of mistakes that have reached a bin, at its corner. @param {Scene} scene @param {Bin} bin @param {number} time */
export function drawMistakes({ points }, { box, trips }, time) {
  const mistakes = trips.filter(({ wrong, end }) => wrong && end <= time);
  if (!mistakes.length) return nothing;
  const text = count(mistakes.reduce((sum, { point }) => sum + (points.weights?.[point] ?? 1), 0));
  const width = 7 + 6 * text.length;
  const [x, y] = [
    box.left + box.width - width / 2 + 4,
    box.top + (box.height < LABEL.fromHeight ? box.height / 2 : 0),
  ];
  return svg`<g class="flow-mistakes" transform="translate(${x} ${y})">
    <rect x=${-width / 2} y="-6" width=${width} height="12" rx="6" /><text>${text}</text></g>`;
}
