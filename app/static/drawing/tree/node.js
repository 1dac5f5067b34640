// One node's box: its title, class bar, counts, impurity, and why it is a leaf.

import { nothing, svg } from "lit-html";
import { count, plural, prediction } from "treestep/core/format";
import { classColour, markerPath, targetColour, targetShare } from "treestep/core/palette";
import { COMPACT, countWidth, LINE, MARKER, PADDING, SPACE } from "treestep/drawing/tree/box";
import {
  CHIP,
  COMPACT_FONTS,
  chipsOf,
  FONTS,
  impurityText,
  meanText,
  narrowest,
  wrapChips,
} from "treestep/drawing/tree/labels";
import { label, textWidth, truncate } from "treestep/drawing/tree/text";

/** @import { Box } from "treestep/drawing/tree/box" */
/** @import { Font } from "treestep/drawing/tree/text" */

/** The baseline of a large box's first line of counts. */
const FIRST_COUNTS = 42;

/**
 * A node's state at this step. `title` is its column, its prediction, or a placeholder such as "waiting".
 * @typedef {{ role: "split" | "folded" | "leaf" | "waiting", title: string }} Status
 */

/** @param {number} index @param {number} x @param {number} y @param {number} scale */
const marker = (index, x, y, scale) =>
  svg`<path d=${markerPath(index)} fill=${classColour(index)} transform="translate(${x} ${y}) scale(${scale})" />`;

/** @param {Scene} scene @param {SceneNode} node @param {{ x: number, y: number, width: number, height: number }} place */
function bar(scene, node, { x, y, width, height }) {
  /** @param {number} from @param {number} length @param {string} [fill] */
  const part = (from, length, fill) =>
    svg`<rect class=${fill ? nothing : "track"} x=${from} y=${y} width=${length} height=${height} rx="1.5" fill=${fill ?? nothing} />`;
  if (scene.task === "regression") {
    const length = 6 + (width - 6) * targetShare(scene, node.prediction);
    return [part(x, width), part(x, length, targetColour(scene, node.prediction))];
  }
  if (!node.samples) return part(x, width);
  let end = x;
  return node.counts.map((rows, index) => {
    const length = (width * rows) / node.samples;
    end += length;
    return rows ? part(end - length, Math.max(length - 1, 1), classColour(index)) : nothing;
  });
}

/** Wraps the class counts into the box's lines. Null if they do not fit. @param {SceneNode} node @param {number[]} classes @param {Box} box @param {number} spare Room to leave at the end. */
function wrapCounts(node, classes, box, spare) {
  const room = box.width(0) - 2 * PADDING + SPACE;
  let [x, line] = [0, 0];
  const places = classes.map((index) => {
    const width = countWidth(node.counts[index]);
    if (x + width > room) [x, line] = [0, line + 1];
    x += width;
    return { index, x: PADDING + x - width, y: FIRST_COUNTS + line * LINE };
  });
  return line < box.lines - 1 || (line < box.lines && x + spare <= room) ? places : null;
}

/** Every class's count; where there is no room, those of the largest. @param {SceneNode} node @param {Box} box */
function classCounts(node, box) {
  const all = node.counts.map((_, index) => index);
  const present = all.filter((index) => node.counts[index] > 0);
  const largest = present.toSorted((a, b) => node.counts[b] - node.counts[a]).slice(0, 8 * box.lines);
  let places = (all.length <= 4 && wrapCounts(node, all, box, 0)) || wrapCounts(node, present, box, 0);
  for (; !places; largest.pop()) places = wrapCounts(node, largest, box, 52);
  const more = present.length - places.length;
  const last = FIRST_COUNTS + (box.lines - 1) * LINE;
  return svg`${places.map(
    ({ index, x, y }) =>
      svg`${marker(index, x + 4.5, y - 4, 0.85)}${label(count(node.counts[index]), FONTS.small, x + MARKER, y, node.counts[index] ? "" : "quiet")}`,
  )}${more > 0 ? label(`+${more} more`, FONTS.small, box.width(0) - PADDING, last, "quiet end") : nothing}`;
}

/** Truncates a column's name at its end, or in the middle if another name starts the same way. @param {Scene} scene @param {string} name @param {Font} font @param {number} room */
function columnTitle({ features }, name, font, room) {
  const start = truncate(name, font, room, 0);
  const shared =
    start !== name && features.filter((other) => other.name.startsWith(start.slice(0, -1))).length > 1;
  return shared ? truncate(name, font, room) : start;
}

/** @param {Scene} scene @param {SceneNode} node @param {Status} status @param {Font} font @param {number} room */
function titleText(scene, node, { role, title }, font, room) {
  if (role !== "leaf") return columnTitle(scene, title, font, room);
  const whole = prediction(scene, node.prediction);
  return textWidth(whole, font) <= room ? whole : truncate(title, font, room);
}

/** @param {Scene} scene @param {SceneNode} node @param {Status} status @param {Font} font @param {{ x: number, y: number, room: number }} place */
function heading(scene, node, status, font, { x, y, room }) {
  const marked = status.role === "leaf" && scene.task === "classification";
  const indent = marked ? Math.floor(font.size * 1.12) : 0;
  return svg`${marked ? marker(node.prediction, x + font.size * 0.4, y - font.size * 0.36, font.size / 12) : nothing}
    ${label(titleText(scene, node, status, font, room - indent), font, x + indent, y, "title")}`;
}

/** @param {Scene} scene @param {SceneNode} node @param {Status} status @param {Box} box */
function large(scene, node, status, box) {
  const [room, right, foot] = [box.width(0) - 2 * PADDING, box.width(0) - PADDING, box.height - 7];
  const rows = plural(node.samples, "row");
  const rowsWidth = textWidth(rows, FONTS.small) + SPACE / 2;
  // The box is sized for the columns that win. One that is only being tried may need the whole line.
  const beside =
    box.short && (status.role !== "waiting" || textWidth(status.title, FONTS.title) + rowsWidth <= room);
  return svg`${heading(scene, node, status, FONTS.title, { x: PADDING, y: 17, room: room - (beside ? rowsWidth : 0) })}
    ${bar(scene, node, { x: PADDING, y: 22.5, width: room, height: 6 })}
    ${scene.task === "regression" ? label(meanText(node), FONTS.small, PADDING, FIRST_COUNTS) : classCounts(node, box)}
    ${beside ? label(rows, FONTS.small, right, 17, "quiet end") : nothing}
    ${box.short ? nothing : label(rows, FONTS.small, PADDING, foot, "quiet")}
    ${node.samples ? label(impurityText(scene, node), FONTS.small, right, foot, "quiet end") : nothing}`;
}

/** The impurity goes at the right end of the last line. @param {Scene} scene @param {SceneNode} node @param {Status} status @param {Box} box @param {number} width */
function compact(scene, node, status, { lines, terse }, width) {
  const { padding, line, head } = COMPACT;
  const room = width - 2 * padding;
  const chips = chipsOf(scene, node, terse);
  const placed = wrapChips(chips, narrowest(chips, lines));
  const last = placed[placed.length - 1];
  if (node.samples && !terse) last.x = Math.max(last.line < lines - 1 ? 0 : last.x, room - last.width);
  last.line = lines - 1;
  return svg`${heading(scene, node, status, COMPACT_FONTS.title, { x: padding, y: 12, room })}
    ${bar(scene, node, { x: padding, y: 14.8, width: room, height: 2.5 })}
    ${placed.map(({ text, marker: index, quiet, ...place }) => {
      const [x, y] = [padding + place.x, head + 9 + place.line * line];
      if (index === undefined) return label(text, COMPACT_FONTS.small, x, y, quiet ? "quiet" : "");
      return [marker(index, x + 3.8, y - 4, 0.75), label(text, COMPACT_FONTS.small, x + CHIP.marker, y)];
    })}`;
}

/** The box and its contents, from its top left corner. @param {Scene} scene @param {SceneNode} node @param {Status} status @param {Box} box @param {number} width */
export function nodeBox(scene, node, status, box, width) {
  const radius = box.compact ? 5 : 9;
  return svg`${status.role === "folded" ? svg`<rect class="pile" x="4" y="4" width=${width - 8} height=${box.height} rx=${radius} />` : nothing}
    <rect class="box" width=${width} height=${box.height} rx=${radius}
      style=${status.role === "leaf" ? `--own: ${targetColour(scene, node.prediction)}` : nothing} />
    ${box.compact ? compact(scene, node, status, box, width) : large(scene, node, status, box)}`;
}

/** The box's content in full, for its tooltip and for screen readers. @param {Scene} scene @param {SceneNode} node @param {Status} status @param {string} condition @param {string} hidden */
export function describe(scene, node, { role, title }, condition, hidden) {
  const what = {
    split: `splits on ${title}`,
    folded: `splits on ${title}, folded (${hidden})`,
    leaf: `leaf ${prediction(scene, node.prediction)} (${node.stop})`,
    waiting: "not decided yet",
  };
  const classes = node.counts.flatMap((rows, index) =>
    rows ? `${count(rows)} ${scene.classes[index]}` : [],
  );
  const numbers = [...(scene.task === "regression" ? [meanText(node)] : classes), impurityText(scene, node)];
  return `${condition}: ${what[role]}.\n${plural(node.samples, "row")}: ${numbers.join(", ")}.`;
}
