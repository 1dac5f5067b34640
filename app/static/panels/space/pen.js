// Strokes that the layers share.

/**
 * Begin a path of these rectangles.
 * @param {CanvasRenderingContext2D} pen
 * @param {Rect[]} rects
 */
export function addRectangles(pen, rects) {
  pen.beginPath();
  for (const { left, top, width, height } of rects) pen.rect(left, top, width, height);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{ colour: string, width: number, dash?: number[] }} style
 */
export function stroke(pen, { colour, width, dash = [] }) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dash);
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Rect[]} lines Each from its top left to its bottom right.
 * @param {Parameters<typeof stroke>[1]} style
 */
export function strokeLines(pen, lines, style) {
  // A line is sharp when its edges fall between pixels.
  const shift = (style.width / 2) % 1;
  const sharp = (/** @type {number} */ pixel) => Math.round(pixel - shift) + shift;
  // Line by line: one path of a thousand crossing lines is far slower to fill.
  for (const { left, top, width, height } of lines) {
    pen.beginPath();
    pen.moveTo(sharp(left), sharp(top));
    pen.lineTo(sharp(left + width), sharp(top + height));
    stroke(pen, style);
  }
}

/**
 * A label on a rounded patch, centred on a pixel as nearly as the frame allows.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {string} text
 * @param {[number, number]} pixel
 * @param {boolean} solid
 */
export function pill(pen, { frame, colours }, text, [x, y], solid) {
  pen.font = `600 11.5px ${colours.font}`;
  const [width, height] = [Math.min(pen.measureText(text).width + 14, frame.width), 18];
  const left = Math.max(frame.left, Math.min(x - width / 2, frame.left + frame.width - width));
  const top = Math.max(frame.top, Math.min(y - height / 2, frame.top + frame.height - height));
  pen.beginPath();
  pen.roundRect(left, top, width, height, height / 2);
  pen.fillStyle = solid ? colours.accent : colours.surface;
  pen.fill();
  stroke(pen, { colour: colours.accent, width: 1 });
  pen.fillStyle = solid ? colours.surface : colours.accent;
  pen.textBaseline = "middle";
  pen.fillText(text, left + 7, top + height / 2 + 0.5, width - 14);
}
