// Where the points are in pixels, and painting them on a canvas when they are too many for Plotly's SVG.

import { memoize } from "treestep/core/cache";
import { markerPath } from "treestep/core/palette";
import { outlineOf } from "treestep/panels/space/markers";

/** The diameter of the circle among the markers' outlines. */
const OUTLINE_SIZE = 8.4;
/** @type {Path2D[]} By class. */
const outlines = [];

/** @param {Rect} rect @param {number} x @param {number} y */
export const inside = ({ left, top, width, height }, x, y) =>
  x >= left && x <= left + width && y >= top && y <= top + height;

/**
 * Where a point is drawn, if it is in view.
 * @param {Plotted} plotted
 * @param {number} point
 * @returns {[number, number] | null}
 */
export function pixelOf({ projection, area }, point) {
  const [x, y] = [projection.x.at[point], projection.y.at[point]];
  if (x === null || y === null) return null;
  const [across, down] = [area.x.pixel(x), area.y.pixel(y)];
  return inside(area, across, down) ? [across, down] : null;
}

/** The pixels of all the points in view. */
export const pixelsOf = memoize((/** @type {Plotted} */ plotted) => {
  const pixels = plotted.projection.drawn
    .map((point) => pixelOf(plotted, point))
    .filter((pixel) => pixel !== null);
  return { lefts: pixels.map((pixel) => pixel[0]), tops: pixels.map((pixel) => pixel[1]) };
});

/**
 * Paints a point at its own position, or at a given pixel.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Plotted} plotted
 * @param {number} point
 * @param {[number, number] | null} [pixel]
 */
export function paintPoint(ctx, plotted, point, pixel = pixelOf(plotted, point)) {
  if (!pixel) return;
  const { projection, markers, density } = plotted;
  const kind = projection.scene.task === "regression" ? 0 : projection.scene.points.target[point];
  outlines[kind] ??= new Path2D(markerPath(kind));
  const scale = markers.size[point] / OUTLINE_SIZE;
  ctx.setTransform(scale * density, 0, 0, scale * density, pixel[0] * density, pixel[1] * density);
  if (!markers.hollow[point]) {
    ctx.fillStyle = markers.colour[point];
    ctx.fill(outlines[kind]);
  }
  const border = outlineOf(plotted, point);
  if (!border.width) return;
  ctx.strokeStyle = border.colour;
  ctx.lineWidth = border.width / scale;
  ctx.stroke(outlines[kind]);
}

/** @param {CanvasRenderingContext2D} ctx @param {Plotted} plotted @param {Rings} rings */
export function paintRings(ctx, plotted, { points, colour, width, gap }) {
  Object.assign(ctx, { strokeStyle: colour, lineWidth: width });
  for (const point of points) {
    const pixel = pixelOf(plotted, point);
    if (!pixel) continue;
    ctx.beginPath();
    ctx.arc(...pixel, plotted.markers.size[point] * 0.65 + gap, 0, 2 * Math.PI);
    ctx.stroke();
  }
}
