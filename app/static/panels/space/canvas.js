// Canvas helpers that the layers share.

/**
 * Begin a path of these rectangles.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Rect[]} rects
 */
export function addRectangles(ctx, rects) {
  ctx.beginPath();
  for (const { left, top, width, height } of rects) ctx.rect(left, top, width, height);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {{ colour: string, width: number, dash?: number[] }} style
 */
export function stroke(ctx, { colour, width, dash = [] }) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  ctx.setLineDash(dash);
  ctx.stroke();
  ctx.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Rect[]} lines Each from its top left to its bottom right.
 * @param {Parameters<typeof stroke>[1]} style
 */
export function strokeLines(ctx, lines, style) {
  // A line is sharp when its edges fall between pixels.
  const shift = (style.width / 2) % 1;
  const sharp = (/** @type {number} */ pixel) => Math.round(pixel - shift) + shift;
  // Line by line: one path of a thousand crossing lines is far slower to fill.
  for (const { left, top, width, height } of lines) {
    ctx.beginPath();
    ctx.moveTo(sharp(left), sharp(top));
    ctx.lineTo(sharp(left + width), sharp(top + height));
    stroke(ctx, style);
  }
}

/**
 * A label on a rounded background, centred on a pixel but kept inside the plot area.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {string} text
 * @param {[number, number]} pixel
 * @param {boolean} solid
 */
export function pill(ctx, { area, colours }, text, [x, y], solid) {
  ctx.font = `600 11.5px ${colours.font}`;
  const [width, height] = [Math.min(ctx.measureText(text).width + 14, area.width), 18];
  const left = Math.max(area.left, Math.min(x - width / 2, area.left + area.width - width));
  const top = Math.max(area.top, Math.min(y - height / 2, area.top + area.height - height));
  ctx.beginPath();
  ctx.roundRect(left, top, width, height, height / 2);
  ctx.fillStyle = solid ? colours.accent : colours.surface;
  ctx.fill();
  stroke(ctx, { colour: colours.accent, width: 1 });
  ctx.fillStyle = solid ? colours.surface : colours.accent;
  ctx.textBaseline = "middle";
  ctx.fillText(text, left + 7, top + height / 2 + 0.5, width - 14);
}
