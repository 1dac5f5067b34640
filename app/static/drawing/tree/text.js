// SVG text neither wraps nor clips itself, so it is measured here.

const FAMILY = '"Inter Variable", system-ui, sans-serif';
const KEPT = 20_000;
const MOST_ITEMS_CUT = 3;
const JOINT = /, | or /g;

/** Widths are remembered, so nothing may be measured before this settles. */
export const fontLoaded = document.fonts.load(`12px ${FAMILY}`).catch(reportError);

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const letters = new Intl.Segmenter();
/** @type {Map<string, number>} */
const widths = new Map();

/** @typedef {{ size: number, weight: number }} Face */

/** @param {string} text @param {Face} face */
export function textWidth(text, { size, weight }) {
  const key = `${size} ${weight} ${text}`;
  let width = widths.get(key);
  if (width === undefined) {
    ruler.font = `${weight} ${size}px ${FAMILY}`;
    width = ruler.measureText(text).width;
    if (widths.size > KEPT) widths.clear();
    widths.set(key, width);
  }
  return width;
}

/** @param {Iterable<string>} texts @param {Face} face */
export const widest = (texts, face) =>
  [...new Set(texts)].reduce((most, text) => Math.max(most, textWidth(text, face)), 0);

/**
 * The text, cut if it must be: in the middle, or with `ending` 0 at its end.
 * @param {string} text @param {Face} face @param {number} room @param {number} ending The share kept from its end.
 */
export function fitted(text, face, room, ending = 1 / 3) {
  const width = textWidth(text, face);
  if (width <= room) return text;
  const parts = Array.from(letters.segment(text), ({ segment }) => segment);
  for (let kept = Math.ceil((parts.length * room) / width); kept > 1; kept--) {
    const tail = Math.floor(kept * ending);
    const short = `${parts
      .slice(0, kept - tail)
      .join("")
      .trimEnd()}…${parts.slice(parts.length - tail).join("")}`;
    if (textWidth(short, face) <= room) return short;
  }
  return "…";
}

/** A short list is cut item by item, so that two names do not read as one. @param {string} text @param {Face} face @param {number} room */
export function fittedList(text, face, room) {
  if (textWidth(text, face) <= room) return text;
  const [list, ending = ""] = text.split(/( or (?:\?|missing)$)/);
  const [items, joints] = [list.split(JOINT), [...(list.match(JOINT) ?? []), ending]];
  if (items.length < 2 || items.length > MOST_ITEMS_CUT) return text;
  const each = (room - textWidth(joints.join(""), face)) / items.length;
  return items.map((item, at) => fitted(item, face, each, 0) + joints[at]).join("");
}
