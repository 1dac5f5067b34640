// Text in a tree's SVG.

import { svg } from "lit-html";
import { fitted, textWidth } from "treestep/drawing/tree/text";

/** @import { Face } from "treestep/drawing/tree/text" */

/** @param {string} text @param {Face} face @param {number} x @param {number} y @param {string} [className] */
export const label = (text, { size, weight }, x, y, className = "") =>
  svg`<text class=${className} x=${x} y=${y} font-size=${size} font-weight=${weight}>${text}</text>`;

/** A short text on a rounded patch, centred on the origin. @param {string} text @param {Face} face @param {number} room @param {number} height */
export function pill(text, face, room, height) {
  // A threshold is never cut.
  const shown = /^[≤>] \S+/.test(text) ? text : fitted(text, face, room - 6);
  const width = Math.max(Math.min(textWidth(shown, face) + height * 0.7, room), textWidth(shown, face));
  return svg`<rect x=${-width / 2} y=${-height / 2} width=${width} height=${height} rx=${height / 2} />
    ${label(shown, face, 0, face.size * 0.36, "middle")}`;
}
