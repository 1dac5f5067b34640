// SVG text neither wraps nor clips itself, so it is measured here.

const FAMILY = '"Inter Variable", system-ui, sans-serif';
const KEPT = 20_000;

await document.fonts.load(`12px ${FAMILY}`).catch(reportError);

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

/** The text, cut in the middle if it must be: long names often differ only at their ends. @param {string} text @param {Face} face @param {number} room */
export function fitted(text, face, room) {
  const width = textWidth(text, face);
  if (width <= room) return text;
  const parts = Array.from(letters.segment(text), ({ segment }) => segment);
  for (let kept = Math.ceil((parts.length * room) / width); kept > 1; kept--) {
    const tail = Math.floor(kept / 3);
    const short = [...parts.slice(0, kept - tail), "…", ...parts.slice(parts.length - tail)].join("");
    if (textWidth(short, face) <= room) return short;
  }
  return "…";
}
