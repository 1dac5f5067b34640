// The sizes of a tree's node boxes: large ones for a small tree, and compact ones with the same content.

import { memoize } from "treestep/core/cache";
import { briefPrediction, count, plural } from "treestep/core/format";
import {
  briefEdge,
  COMPACT_FONTS,
  chipsOf,
  FONTS,
  impurityText,
  meanText,
  narrowest,
  REASON_FONT,
} from "treestep/drawing/tree/labels";
import { textWidth, widest } from "treestep/drawing/tree/text";

export const PADDING = 9;
export const LINE = 14;
/** The width of a class's marker, and the space after its count. */
export const MARKER = 12;
export const SPACE = 8;
export const COMPACT = { padding: 4, line: 12, head: 18, narrowest: 62, widestWords: 132 };

const NARROWEST = 124;
const WIDEST = 196;
/** Up to this width, the row count goes beside the title and the impurity beside the class counts. */
const WIDEST_SHORT = 178;
const MOST_COUNT_LINES = 3;
/** Only this many nodes of a level are measured: those with the most rows, which have the longest numbers. */
const MEASURED = 60;

/**
 * `lines` is the number of lines of counts. `across` and `down` are the least gaps between two boxes.
 * A `terse` box shows no impurity, and a `short` one has no separate line for it.
 * @typedef {{ compact: boolean, terse?: boolean, short: boolean, lines: number, height: number, across: number, down: number, width(depth: number): number }} Box
 */

/** @param {number} rows */
export const countWidth = (rows) => MARKER + textWidth(count(rows), FONTS.small) + SPACE;

/** @param {Scene} scene @param {SceneNode[]} nodes */
const columnsOf = ({ features }, nodes) =>
  nodes.flatMap(({ column }) => (column === null ? [] : features[column].name));

/** @param {Scene} scene @returns {Box} */
function large(scene) {
  // The upper nodes have the longest numbers.
  const nodes = scene.nodes.slice(0, 300);
  const leaves = nodes.map((node) => briefPrediction(scene, node.prediction));
  const title = Math.max(
    widest([...columnsOf(scene, scene.nodes), "waiting"], FONTS.title),
    MARKER + 3 + widest(leaves, FONTS.title),
  );
  const small = (/** @type {(node: SceneNode) => string} */ text) => widest(nodes.map(text), FONTS.small);
  const rows = small((node) => plural(node.samples, "row"));
  const impurity = small((node) => impurityText(scene, node));
  const counts = scene.classes.length
    ? Math.max(...nodes.map((node) => node.counts.reduce((sum, rows) => sum + countWidth(rows), -SPACE)))
    : small(meanText);
  const conditions = nodes.map((node) => node.edge);
  const edges = widest(conditions, FONTS.edge);

  const shortWidth = Math.max(title + rows, counts + impurity) + SPACE + 2 * PADDING;
  const short = shortWidth <= WIDEST_SHORT;
  const needed = short ? shortWidth : Math.max(title, counts) + 2 * PADDING;
  const foot = short ? 0 : rows + SPACE + impurity + 2 * PADDING;
  const width = Math.ceil(Math.max(Math.min(Math.max(needed + 1, edges + SPACE, NARROWEST), WIDEST), foot));
  const room = width - 2 * PADDING;
  const lines = counts <= room ? 1 : Math.min(Math.ceil((counts * 1.15) / room), MOST_COUNT_LINES);
  const height = 35 + LINE * (lines + (short ? 0 : 1));
  return { compact: false, short, lines, height, across: 14, down: 30, width: () => width };
}

/** @param {Scene} scene @param {SceneNode[]} level Most rows first. @param {number} lines @param {boolean} terse */
function compactWidth(scene, level, lines, terse) {
  const nodes = level.slice(0, MEASURED);
  const leaves = nodes.filter((node) => !node.children.length);
  /** @type {(some: SceneNode[], text: (node: SceneNode) => string, font?: typeof REASON_FONT) => number} */
  const widestOf = (some, text, font = REASON_FONT) => widest(some.map(text), font);
  const marker = scene.task === "regression" ? 0 : MARKER;
  const words = Math.max(
    widest(columnsOf(scene, level), COMPACT_FONTS.title),
    widestOf(leaves, (node) => briefPrediction(scene, node.prediction), COMPACT_FONTS.title) + marker,
    widestOf(leaves, (node) => node.stop ?? ""),
    widestOf(nodes, (node) => briefEdge(node.edge), COMPACT_FONTS.edge),
  );
  const chipWidths = nodes.map((node) => narrowest(chipsOf(scene, node, terse), lines));
  const inside = Math.ceil(Math.max(Math.min(words, COMPACT.widestWords), ...chipWidths));
  return Math.max(inside + 2 * COMPACT.padding, COMPACT.narrowest);
}

/** Each level's boxes are as wide as that level needs. @param {Scene} scene */
function compacts(scene) {
  const levels = Map.groupBy(scene.nodes, (node) => node.depth);
  const level = (/** @type {number} */ depth) =>
    (levels.get(depth) ?? []).sort((a, b) => b.samples - a.samples);
  /** @param {number} lines @returns {Box} */
  function box(lines, terse = false) {
    /** @type {number[]} */
    const widths = [];
    const width = (/** @type {number} */ depth) =>
      (widths[depth] ??= compactWidth(scene, level(depth), lines, terse));
    const height = COMPACT.head + COMPACT.line * lines;
    return { compact: true, terse, short: true, lines, height, across: 5, down: 21, width };
  }
  return { compacts: [1, 2, 3, 4].map((lines) => box(lines)), terse: box(1, true) };
}

/** The compact boxes go from low and wide to tall and narrow. */
export const boxesOf = memoize((/** @type {Scene} */ scene) => ({ large: large(scene), ...compacts(scene) }));
