// One node's box: its title, class bar, counts, impurity, and why it is a leaf.

import { nothing, svg } from "lit-html";
import { count, plural, prediction } from "treestep/format";
import { classColour, markerPath, targetColour, targetShare } from "treestep/palette";
import { countWidth, FACES, impurityText, LINE, MARKER, meanText, PADDING, SPACE } from "treestep/tree/box";
import { label, twoLines } from "treestep/tree/lettering";
import { fitted, snug, textWidth } from "treestep/tree/text";

/** @import { Box } from "treestep/tree/box" */

/**
 * How a node reads at this step. `title` is its column, its prediction, the leaves that it hides, or a word for its waiting.
 * @typedef {{ role: "split" | "folded" | "leaf" | "waiting", title: string }} Status
 */

/** @param {number} index @param {number} x @param {number} y @param {number} scale */
const marker = (index, x, y, scale) =>
  svg`<path d=${markerPath(index)} fill=${classColour(index)} transform="translate(${x} ${y}) scale(${scale})" />`;

/** @param {Scene} scene @param {SceneNode} node @param {number} room @param {number} y */
function bar(scene, node, room, y) {
  const track = svg`<rect class="track" x=${PADDING} y=${y} width=${room} height="6" rx="3" />`;
  if (scene.task === "regression") {
    const width = 6 + (room - 6) * targetShare(scene, node.prediction);
    return svg`${track}<rect x=${PADDING} y=${y} width=${width} height="6" rx="3" fill=${targetColour(scene, node.prediction)} />`;
  }
  if (!node.samples) return track;
  let x = PADDING;
  return node.counts.map((rows, index) => {
    const width = (room * rows) / node.samples;
    x += width;
    return rows
      ? svg`<rect x=${x - width} y=${y} width=${Math.max(width - 1, 1)} height="6" rx="1.5" fill=${classColour(index)} />`
      : nothing;
  });
}

/** Each class's place in lines of counts, or null if they do not fit. @param {SceneNode} node @param {number[]} classes @param {Box} box @param {number} spare Room to leave at the end. */
function flow(node, classes, box, spare) {
  const room = box.width - 2 * PADDING + SPACE;
  let [x, line] = [0, 0];
  const places = classes.map((index) => {
    const width = countWidth(node.counts[index]);
    if (x + width > room) [x, line] = [0, line + 1];
    x += width;
    return { index, x: PADDING + x - width, y: 44 + line * LINE };
  });
  return line < box.countLines - 1 || (line < box.countLines && x + spare <= room) ? places : null;
}

/** Every class's count; where there is no room, those of the largest. @param {SceneNode} node @param {Box} box */
function classCounts(node, box) {
  const all = node.counts.map((_, index) => index);
  const present = all.filter((index) => node.counts[index] > 0);
  const largest = present.toSorted((a, b) => node.counts[b] - node.counts[a]).slice(0, 8 * box.countLines);
  let places = (all.length <= 4 && flow(node, all, box, 0)) || flow(node, present, box, 0);
  for (; !places; largest.pop()) places = flow(node, largest, box, 52);
  const more = present.length - places.length;
  return svg`${places.map(
    ({ index, x, y }) =>
      svg`${marker(index, x + 4.5, y - 4, 0.85)}${label(count(node.counts[index]), FACES.small, x + MARKER, y, node.counts[index] ? "" : "quiet")}`,
  )}${more > 0 ? label(`+${more} more`, FACES.small, box.width - PADDING, 30 + box.countLines * LINE, "quiet end") : nothing}`;
}

/** @param {Scene} scene @param {SceneNode} node @param {Status} status @param {number} room */
function heading(scene, node, { role, title }, room) {
  const marked = role === "leaf" && scene.task === "classification";
  const indent = marked ? MARKER + 3 : 0;
  return svg`${marked ? marker(node.prediction, PADDING + 5, 13.3, 1.1) : nothing}
    ${label(fitted(title, FACES.title, room - indent), FACES.title, PADDING + indent, 18, "title")}`;
}

/** @param {Scene} scene @param {SceneNode} node @param {Status} status @param {Box} box */
function near(scene, node, status, box) {
  const [room, right, foot] = [box.width - 2 * PADDING, box.width - PADDING, box.height - 8];
  const rows = plural(node.samples, "row");
  const rowsWidth = textWidth(rows, FACES.small) + SPACE / 2;
  const impurity = fitted(impurityText(scene, node), FACES.small, room - (box.short ? 0 : rowsWidth));
  // The box is sized for the columns that win. One that is only being tried may need the whole line.
  const beside =
    box.short && (status.role !== "waiting" || textWidth(status.title, FACES.title) + rowsWidth <= room);
  return svg`${heading(scene, node, status, room - (beside ? rowsWidth : 0))}
    ${bar(scene, node, room, 24)}
    ${scene.task === "regression" ? label(meanText(node), FACES.small, PADDING, 44) : classCounts(node, box)}
    ${beside ? label(rows, FACES.small, right, 18, "quiet end") : nothing}
    ${box.short ? nothing : label(rows, FACES.small, PADDING, foot, "quiet")}
    ${node.samples ? label(impurity, FACES.small, right, foot, "quiet end") : nothing}`;
}

/** The title and the bar, with the counts if there is a line to spare. @param {Scene} scene @param {SceneNode} node @param {Status} status @param {Box} box @param {number} size */
function far(scene, node, { title }, box, size) {
  const [room, height] = [box.width - PADDING, box.height - 12];
  const paired = Math.min(size, height / 2);
  const double = paired >= 0.75 * size;
  const face = snug(title, { size: double ? paired : size, weight: 600 }, room);
  const lines = double ? twoLines(title, face, room) : [fitted(title, face, room)];
  const small = { size: paired * 0.92, weight: 400 };
  const counts = node.counts.map(count).join(" · ");
  const figures = counts && textWidth(counts, small) <= room ? counts : plural(node.samples, "row");
  const baseline = (/** @type {number} */ line) =>
    2 + (double ? height * (0.25 + line / 2) : height / 2) + face.size * 0.36;
  return svg`${lines.map((line, at) => label(line, face, box.width / 2, baseline(at), "title middle"))}
    ${double && lines.length === 1 ? label(fitted(figures, small, room), small, box.width / 2, baseline(1), "quiet middle") : nothing}
    ${bar(scene, node, box.width - 2 * PADDING, box.height - 9)}`;
}

/** The box and its contents, from its top left corner. @param {Scene} scene @param {SceneNode} node @param {Status} status @param {Box} box @param {number} [distant] The type size of a tree drawn small. */
export function nodeFace(scene, node, status, box, distant) {
  return svg`${status.role === "folded" ? svg`<rect class="pile" x="7" y="7" width=${box.width - 14} height=${box.height} rx="9" />` : nothing}
    <rect class="box" width=${box.width} height=${box.height} rx="9"
      style=${status.role === "leaf" ? `--own: ${targetColour(scene, node.prediction)}` : nothing} />
    ${distant ? far(scene, node, status, box, distant) : near(scene, node, status, box)}`;
}

/** All that the box says, uncut: its tooltip and its name for a screen reader. @param {Scene} scene @param {SceneNode} node @param {Status} status @param {string} condition */
export function describe(scene, node, { role, title }, condition) {
  const what = {
    split: `splits on ${title}`,
    folded: `a folded branch, ${title}`,
    leaf: `leaf ${prediction(scene, node.prediction)} (${node.stop})`,
    waiting: "not decided yet",
  };
  const classes = node.counts.flatMap((rows, index) =>
    rows ? `${count(rows)} ${scene.classes[index]}` : [],
  );
  const figures = [...(scene.task === "regression" ? [meanText(node)] : classes), impurityText(scene, node)];
  return `${condition}: ${what[role]}.\n${plural(node.samples, "row")}: ${figures.join(", ")}.`;
}
