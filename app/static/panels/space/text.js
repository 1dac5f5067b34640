// The width of a text, without laying the page out.

const ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** @param {ThemeColours} colours @param {string} text @param {number} size @param {number} [weight] */
export function textWidth({ font }, text, size, weight = 400) {
  ctx.font = `${weight} ${size}px ${font}`;
  return ctx.measureText(text).width;
}
