// The size of a tree's node boxes. All of one tree's are alike, and just large enough for what it has to say.

import { amount, count, plural, prediction, score } from "treestep/format";
import { textWidth } from "treestep/tree/text";

export const FACES = {
  title: { size: 13, weight: 650 },
  small: { size: 11.5, weight: 400 },
  edge: { size: 12, weight: 500 },
};
export const PADDING = 9;
export const LINE = 14;
/** The room that a class's marker takes, and the space after its count. */
export const MARKER = 12;
export const SPACE = 8;

const NARROWEST = 124;
const WIDEST = 196;
/** Up to this width, the rows stand beside the title and the impurity beside the counts. */
const WIDEST_SHORT = 178;
const MOST_COUNT_LINES = 3;

/** @typedef {{ width: number, height: number, countLines: number, short: boolean }} Box */

/** @param {Scene} scene @param {SceneNode} node */
export const impurityText = (scene, node) => `${scene.words.impurity} ${score(node.impurity)}`;

/** @param {SceneNode} node */
export const meanText = (node) => `mean ${amount(node.prediction)}`;

/** @param {number} rows */
export const countWidth = (rows) => MARKER + textWidth(count(rows), FACES.small) + SPACE;

/** @param {Iterable<string>} texts @param {import("treestep/tree/text").Face} face */
const widest = (texts, face) =>
  [...new Set(texts)].reduce((most, text) => Math.max(most, textWidth(text, face)), 0);

/** @param {Scene} scene @returns {Box} */
function measure(scene) {
  // The upper nodes have the longest numbers.
  const nodes = scene.nodes.slice(0, 300);
  const splits = scene.nodes.flatMap((node) =>
    node.column === null ? [] : scene.features[node.column].name,
  );
  const leaves = nodes.map((node) => prediction(scene, node.prediction));
  const title = Math.max(
    widest([...splits, "waiting"], FACES.title),
    MARKER + 3 + widest(leaves, FACES.title),
  );
  const small = (/** @type {(node: SceneNode) => string} */ text) => widest(nodes.map(text), FACES.small);
  const rows = small((node) => plural(node.samples, "row"));
  const impurity = small((node) => impurityText(scene, node));
  const counts = scene.classes.length
    ? Math.max(...nodes.map((node) => node.counts.reduce((sum, rows) => sum + countWidth(rows), -SPACE)))
    : small(meanText);
  const edges = widest(
    nodes.map((node) => node.edge),
    FACES.edge,
  );

  const shortWidth = Math.max(title + rows, counts + impurity) + SPACE + 2 * PADDING;
  const short = shortWidth <= WIDEST_SHORT;
  const needed = short ? shortWidth : Math.max(title, counts, rows + SPACE + impurity) + 2 * PADDING;
  const width = Math.ceil(Math.min(Math.max(needed + 1, edges + SPACE, NARROWEST), WIDEST));
  const room = width - 2 * PADDING;
  const countLines = counts <= room ? 1 : Math.min(Math.ceil((counts * 1.15) / room), MOST_COUNT_LINES);
  return { width, height: 38 + LINE * (countLines + (short ? 0 : 1)), countLines, short };
}

/** @type {WeakMap<Scene, Box>} */
const boxes = new WeakMap();

/** @param {Scene} scene */
export function boxOf(scene) {
  const box = boxes.get(scene) ?? measure(scene);
  boxes.set(scene, box);
  return box;
}
