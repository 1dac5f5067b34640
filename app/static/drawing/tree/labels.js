// The fonts and short texts of a node's box, and their widths.

import { amount, count, score } from "treestep/core/format";
import { textWidth } from "treestep/drawing/tree/text";

export const FONTS = {
  title: { size: 13, weight: 650 },
  small: { size: 11.5, weight: 400 },
  edge: { size: 12, weight: 500 },
};
/** @type {typeof FONTS} */
export const COMPACT_FONTS = {
  title: { size: 11.5, weight: 650 },
  small: { size: 11, weight: 400 },
  edge: { size: 11, weight: 500 },
};
export const REASON_FONT = COMPACT_FONTS.small;
/** The width of the class marker before a count, and the space between two chips. */
export const CHIP = { marker: 9, space: 4 };
const MOST_CLASSES = 12;
/** With more classes than this, a box also shows the total number of rows. */
const FEW_CLASSES = 3;

/** @param {Scene} scene @param {SceneNode} node */
export const impurityText = (scene, node) =>
  `${scene.words.impurity.replace(" impurity", "")} ${score(node.impurity)}`;

/** @param {SceneNode} node */
export const meanText = (node) => `mean ${amount(node.prediction)}`;

/** An edge's condition over a compact box. @param {string} edge */
export const briefEdge = (edge) => edge.replace(/ or missing$/, " or ?");

/** One number in a compact box. `marker` is the class that it counts. @typedef {{ text: string, width: number, marker?: number, quiet?: boolean }} Chip */

/** @param {string} text @param {Partial<Chip>} more @returns {Chip} */
const chip = (text, more = {}) => ({
  text,
  width: textWidth(text, COMPACT_FONTS.small) + (more.marker === undefined ? 0 : CHIP.marker),
  ...more,
});

/** @param {{ samples: number }} node */
const rowsChip = ({ samples }) => chip(`n=${count(samples)}`, { quiet: true });

/** @param {SceneNode} node */
function countChips({ counts, samples }) {
  const present = [...counts.keys()].filter((index) => counts[index] > 0);
  const shown = present.toSorted((a, b) => counts[b] - counts[a]).slice(0, MOST_CLASSES);
  const chips = shown.sort((a, b) => a - b).map((marker) => chip(count(counts[marker]), { marker }));
  if (present.length > shown.length)
    chips.push(chip(`+${present.length - shown.length} more`, { quiet: true }));
  if (present.length > FEW_CLASSES) chips.push(rowsChip({ samples }));
  return chips;
}

/** A node's counts, or its mean and rows, and last its impurity. @param {Scene} scene @param {SceneNode} node */
function makeChips(scene, node) {
  if (!node.samples) return [chip("0 rows", { quiet: true })];
  const contents = scene.task === "regression" ? [chip(meanText(node)), rowsChip(node)] : countChips(node);
  return [...contents, chip(`${scene.words.symbol} ${score(node.impurity)}`, { quiet: true })];
}

/** @type {WeakMap<SceneNode, Chip[]>} */
const cache = new WeakMap();

/** A terse box only counts the rows. @param {Scene} scene @param {SceneNode} node @param {boolean} [terse] */
export function chipsOf(scene, node, terse) {
  if (terse && node.samples) return scene.task === "regression" ? [rowsChip(node)] : countChips(node);
  const chips = cache.get(node) ?? makeChips(scene, node);
  cache.set(node, chips);
  return chips;
}

/** Wraps the chips into lines of the given width. @param {Chip[]} chips @param {number} room */
export function wrapChips(chips, room) {
  let [x, line] = [0, 0];
  return chips.map((one) => {
    if (x && x + one.width > room) [x, line] = [0, line + 1];
    const placed = { ...one, x, line };
    x += one.width + CHIP.space;
    return placed;
  });
}

/** The least width at which the chips fit in this many lines. @param {Chip[]} chips @param {number} lines */
export function narrowest(chips, lines) {
  const all = chips.reduce((sum, { width }) => sum + width + CHIP.space, 0);
  let room = Math.ceil(Math.max(all / lines - CHIP.space, ...chips.map(({ width }) => width)));
  while ((wrapChips(chips, room).at(-1)?.line ?? 0) >= lines) room += 2;
  return room;
}
