// Measuring, truncating and drawing SVG text, which neither wraps nor clips by itself.

import { svg } from "lit-html";

const FAMILY = '"Inter Variable", system-ui, sans-serif';
const CACHE_SIZE = 20_000;
const MOST_ITEMS_CUT = 3;
const SEPARATOR = /, | or /g;

/** Widths are cached, so nothing may be measured before the font has loaded. */
export const fontLoaded = document.fonts.load(`12px ${FAMILY}`).catch(reportError);

const ctx = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
// As the tree is drawn: hinting would round each letter's width.
ctx.textRendering = "geometricPrecision";
const letters = new Intl.Segmenter();
/** @type {Map<string, number>} */
const widths = new Map();

/** @typedef {{ size: number, weight: number }} Font */

/** @param {string} text @param {Font} font */
export function textWidth(text, { size, weight }) {
  const key = `${size} ${weight} ${text}`;
  let width = widths.get(key);
  if (width === undefined) {
    ctx.font = `${weight} ${size}px ${FAMILY}`;
    width = ctx.measureText(text).width;
    if (widths.size > CACHE_SIZE) widths.clear();
    widths.set(key, width);
  }
  return width;
}

/** @param {Iterable<string>} texts @param {Font} font */
export const widest = (texts, font) =>
  [...new Set(texts)].reduce((most, text) => Math.max(most, textWidth(text, font)), 0);

/**
 * Truncates a text to a width: in the middle, or at its end if `ending` is 0.
 * @param {string} text @param {Font} font @param {number} room @param {number} ending The share kept from its end.
 */
export function truncate(text, font, room, ending = 1 / 3) {
  const width = textWidth(text, font);
  if (width <= room) return text;
  const parts = Array.from(letters.segment(text), ({ segment }) => segment);
  for (let kept = Math.ceil((parts.length * room) / width); kept > 1; kept--) {
    const tail = Math.floor(kept * ending);
    const start = parts.slice(0, kept - tail).join("");
    const short = `${start.trimEnd()}…${parts.slice(parts.length - tail).join("")}`;
    if (textWidth(short, font) <= room) return short;
  }
  return "…";
}

/** Truncates a short list item by item, so that two names do not read as one. @param {string} text @param {Font} font @param {number} room */
export function truncateList(text, font, room) {
  if (textWidth(text, font) <= room) return text;
  const [list, ending = ""] = text.split(/( or (?:\?|missing)$)/);
  const [items, separators] = [list.split(SEPARATOR), [...(list.match(SEPARATOR) ?? []), ending]];
  if (items.length < 2 || items.length > MOST_ITEMS_CUT) return text;
  const each = (room - textWidth(separators.join(""), font)) / items.length;
  return items.map((item, at) => truncate(item, font, each, 0) + separators[at]).join("");
}

/** @param {string} text @param {Font} font @param {number} x @param {number} y @param {string} [className] */
export const label = (text, { size, weight }, x, y, className = "") =>
  svg`<text class=${className} x=${x} y=${y} font-size=${size} font-weight=${weight}>${text}</text>`;

/** A short text on a rounded background, centred on the origin. @param {{ text: string, width: number }} tag @param {Font} font @param {number} height */
export const pill = ({ text, width }, font, height) =>
  svg`<rect x=${-width / 2} y=${-height / 2} width=${width} height=${height} rx=${height / 2} />
    ${label(text, font, 0, font.size * 0.36, "middle")}`;
