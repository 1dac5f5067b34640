// Text in a tree's SVG.

import { svg } from "lit-html";
import { fitted, snug, textWidth } from "treestep/tree/text";

/** @import { Face } from "treestep/tree/text" */

/** @param {string} text @param {Face} face @param {number} x @param {number} y @param {string} [className] */
export const label = (text, { size, weight }, x, y, className = "") =>
  svg`<text class=${className} x=${x} y=${y} font-size=${size} font-weight=${weight}>${text}</text>`;

/** A short text on a rounded patch, centred on the origin. @param {string} text @param {Face} wanted @param {number} room */
export function pill(text, wanted, room) {
  const face = snug(text, wanted, room - 12);
  const shown = fitted(text, face, room - 12);
  const [width, height] = [textWidth(shown, face) + 12, face.size + 6];
  return svg`<rect x=${-width / 2} y=${-height / 2} width=${width} height=${height} rx=${height / 2} />
    ${label(shown, face, 0, face.size * 0.36, "middle")}`;
}

/** A name on one line, or on two broken between its words. @param {string} text @param {Face} face @param {number} room */
export function twoLines(text, face, room) {
  if (textWidth(text, face) <= room) return [text];
  const breaks = Array.from(text.matchAll(/(?<=[ _-])(?=\S)|(?<=\p{Ll})(?=\p{Lu})/gu), ({ index }) => index);
  const longest = (/** @type {number} */ at) => Math.max(at, text.length - at);
  const at = breaks.reduce((best, other) => (longest(other) < longest(best) ? other : best), 0);
  return (at ? [text.slice(0, at), text.slice(at)] : [text]).map((line) => fitted(line, face, room));
}
