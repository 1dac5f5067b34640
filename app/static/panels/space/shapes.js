// Plotly's layout shapes and annotations, from boxes in the axes' units.
// Plotly spends its time on each shape, so all the boxes of one style share a path.

import { targetColour, targetRange } from "treestep/core/palette";
import { toPlotly } from "treestep/panels/space/plotly";

/** A numeric target's tints are rounded to this many, which bounds the number of shapes. */
const SCALE_LEVELS = 32;

/** @typedef {{ name: string, colour: string, opacity: number, layer?: "below" | "above" }} Fill */
/** @typedef {{ name: string, colour: string, width: number, dash?: number[], layer?: "below" | "above" }} Stroke */

/** @type {Span} */
export const EVERYWHERE = [-Infinity, Infinity];

/** The colour of the area in which a class or a number is predicted. @param {Scene} scene @param {number} value */
export function tintOf(scene, value) {
  if (scene.task === "classification") return targetColour(scene, value);
  const [low, high] = targetRange(scene);
  const level = (high - low) / (SCALE_LEVELS - 1);
  return targetColour(scene, level ? low + Math.round((value - low) / level) * level : value);
}

/** The part of a span that is in view, if any. @param {Span} span @param {Span} range */
function clip([from, to], range) {
  const low = Math.max(Math.min(from, to), Math.min(...range));
  const high = Math.min(Math.max(from, to), Math.max(...range));
  return low < high || (low === high && from === to) ? [low, high] : null;
}

/** @param {Plotted} plotted @param {Box[]} boxes */
function pathOf({ projection, area }, boxes) {
  let path = "";
  for (const box of boxes) {
    const [across, up] = [clip(box.x, area.x.range), clip(box.y, area.y.range)];
    if (!across || !up) continue;
    const [x0, x1] = across.map((end) => toPlotly(projection.x, end));
    const [y0, y1] = up.map((end) => toPlotly(projection.y, end));
    path += x0 === x1 || y0 === y1 ? `M${x0},${y0}L${x1},${y1}` : `M${x0},${y0}H${x1}V${y1}H${x0}Z`;
  }
  // In a path, T is a command, so Plotly takes an underscore between a date and its time.
  return path.replaceAll("T", "_");
}

/** Where boxes overlap, they leave a hole. @param {Plotted} plotted @param {Box[]} boxes @param {Fill} fill */
export function filled(plotted, boxes, { name, colour, opacity, layer = "below" }) {
  const path = pathOf(plotted, boxes);
  return path ? [{ type: "path", name, path, layer, fillcolor: colour, opacity, line: { width: 0 } }] : [];
}

/** One shape for each different fill. @param {Plotted} plotted @param {(Fill & { boxes: Box[] })[]} areas */
export function filledByStyle(plotted, areas) {
  const styles = Map.groupBy(areas, ({ name, colour, opacity }) => `${name} ${colour} ${opacity}`);
  return [...styles.values()].flatMap((alike) => {
    const boxes = alike.flatMap((each) => each.boxes);
    return filled(plotted, boxes, alike[0]);
  });
}

/** @param {Plotted} plotted @param {Box[]} boxes @param {Stroke} stroke */
export function stroked(plotted, boxes, { name, colour, width, dash, layer = "below" }) {
  const path = pathOf(plotted, boxes);
  const line = { color: colour, width, dash: dash?.map((length) => `${length}px`).join() ?? "solid" };
  return path ? [{ type: "path", name, path, layer, opacity: 1, line }] : [];
}

/** Some pixels in the axes' units. @param {PlotArea} area @param {Rect} rect @returns {Box} */
export const boxAt = ({ x, y }, { left, top, width, height }) => ({
  x: [x.position(left), x.position(left + width)],
  y: [y.position(top), y.position(top + height)],
});

/**
 * Text that is centred on a pixel. A user's text must have been through `literal`.
 * @param {Plotted} plotted @param {string} text @param {[number, number]} pixel @param {object} style
 */
export const annotation = ({ projection, area }, text, [left, top], style) => ({
  text,
  x: toPlotly(projection.x, area.x.position(left)),
  y: toPlotly(projection.y, area.y.position(top)),
  showarrow: false,
  xanchor: "center",
  yanchor: "middle",
  ...style,
});
