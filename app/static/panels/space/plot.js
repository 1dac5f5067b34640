// A Plotly scatter plot with canvas layers under and over it. Plotly takes several frames to redraw, so whatever
// a step changes is painted on the canvases, and only on those that changed.

import { sameInputs } from "treestep/core/cache";
import { themeColour } from "treestep/core/palette";
import { DAY } from "treestep/drawing/axes";
import * as figure from "treestep/panels/space/figure";
import { CONFIG, loadPlotly } from "treestep/panels/space/plotly";
import { div } from "treestep/ui/dom";
import { magnification } from "treestep/ui/size";

/** Positions out of view are clamped to this many pixels outside the plot area. */
const OVERSHOOT = 1;
const FADED = 0.28;
/** Each SVG point slows every frame of the whole page, so more than this are painted on a canvas instead. */
const MOST_SVG_POINTS = 200;

/** @typedef {"regions" | "copy" | "rows" | "marks"} LayerName */

export class Plot {
  /** @type {Plotted | null} Null until Plotly has drawn. */
  plotted = null;
  /** Whether the user has zoomed in. Calling `destroy` and then `update` resets the zoom. */
  zoomed = false;
  #chart = /** @type {PlotlyChart} */ (/** @type {HTMLElement} */ (div("space-chart")));
  #layers = { regions: new Layer(), copy: new Layer(), rows: new Layer(), marks: new Layer() };
  /** @type {Map<string, { outline: Path2D, size: number }>} By symbol. */
  #shapes = new Map();
  #host;
  #onZoom;
  #listening = false;
  #size = { width: 0, height: 0 };

  /**
   * @param {HTMLElement} host
   * @param {() => void} [onZoom] Called when the user has moved the axes.
   */
  constructor(host, onZoom) {
    const { regions, copy, rows, marks } = this.#layers;
    this.#host = host;
    this.#onZoom = onZoom;
    for (const [name, { canvas }] of Object.entries(this.#layers)) canvas.dataset.layer = name;
    host.style.setProperty("--faded", `${FADED}`);
    host.classList.add("space-plot");
    host.append(regions.canvas, this.#chart, copy.canvas, rows.canvas, marks.canvas);
  }

  /**
   * Have Plotly draw the points and axes at the host's size.
   * @param {Projection} projection
   * @param {Markers} markers
   * @param {State["theme"]} theme
   * @param {number} [density] Canvas pixels to a CSS pixel.
   */
  async update(projection, markers, theme, density) {
    const plotly = await loadPlotly();
    const size = { width: this.#host.clientWidth, height: this.#host.clientHeight };
    this.#size = size;
    const shown = { projection, markers, theme, colours: readInks(this.#host, theme) };
    // An ensemble's points change with every step, so they are always painted.
    const { drawn, scene } = projection;
    const visible = drawn.length <= MOST_SVG_POINTS && !scene.ensemble;
    const [points, ...legend] = figure.traces(shown, size);
    // One invisible point for each symbol, from which the canvases copy Plotly's outline.
    const prototypes = [...new Map(drawn.map((point) => [figure.symbolOf(scene, point), point])).values()];
    const invisible = { ...figure.scatter(shown, prototypes), uid: "prototypes", opacity: 0 };
    const data = [{ ...points, visible }, invisible, ...legend];
    await plotly.react(this.#chart, data, figure.layout(shown, size), CONFIG);
    this.#shapes = readShapes(this.#chart, shown, prototypes);
    const pixelRatio = density ?? devicePixelRatio * magnification(this.#host);
    for (const layer of Object.values(this.#layers)) layer.resize(size, pixelRatio);
    this.zoomed &&= figure.revision(projection) === figure.revision(this.plotted?.projection ?? projection);
    this.plotted = { ...shown, area: readArea(this.#chart, projection) };
    if (!this.#listening) this.#chart.on("plotly_relayout", () => this.#followZoom());
    this.#listening = true;
  }

  /** Whether the host still has the size that it had at the last `update`. */
  get fits() {
    return this.#size.width === this.#host.clientWidth && this.#size.height === this.#host.clientHeight;
  }

  #followZoom() {
    if (!this.plotted) return;
    this.plotted = { ...this.plotted, area: readArea(this.#chart, this.plotted.projection) };
    this.zoomed = true;
    this.#onZoom?.();
  }

  /**
   * Paints a layer, unless its inputs are the same as last time.
   * @param {LayerName} name
   * @param {unknown[]} inputs
   * @param {Painter} painter
   */
  paint(name, inputs, painter) {
    if (this.plotted) this.#layers[name].paint(this.plotted, inputs, painter);
  }

  /** @param {boolean} faded */
  fade(faded) {
    this.#host.classList.toggle("faded", faded);
  }

  /**
   * Fade every point but these; null fades none.
   * @param {number[] | null} points
   */
  bringForward(points) {
    this.fade(points !== null);
    this.paint("copy", [], (ctx, plotted) => {
      const { drawn } = plotted.projection;
      if (drawn.length > MOST_SVG_POINTS) for (const point of drawn) this.drawPoint(ctx, plotted, point);
    });
    this.paint("rows", [points], (ctx, plotted) => {
      for (const point of points ?? []) this.drawPoint(ctx, plotted, point);
    });
  }

  /**
   * Paints a point with Plotly's marker shape, at its own position or at a given pixel.
   * @param {CanvasRenderingContext2D} ctx
   * @param {Plotted} plotted
   * @param {number} point
   * @param {[number, number] | null} [pixel]
   */
  drawPoint(ctx, plotted, point, pixel = pixelOf(plotted, point)) {
    const shape = this.#shapes.get(figure.symbolOf(plotted.projection.scene, point));
    if (!shape || !pixel) return;
    const border = figure.outlineOf(plotted, point);
    const scale = plotted.markers.size[point] / shape.size;
    ctx.transform(scale, 0, 0, scale, pixel[0], pixel[1]);
    ctx.fillStyle = plotted.markers.hollow[point] ? figure.TRANSPARENT : plotted.markers.colour[point];
    ctx.fill(shape.outline);
    if (border.width) {
      ctx.strokeStyle = border.colour;
      ctx.lineWidth = border.width / scale;
      ctx.stroke(shape.outline);
    }
    ctx.transform(1 / scale, 0, 0, 1 / scale, -pixel[0] / scale, -pixel[1] / scale);
  }

  /** Every layer, bottom first, as images of one size. */
  async images() {
    const { regions, rows, marks } = this.#layers;
    const { width, height } = this.#size;
    const plotted = /** @type {Plotted} */ (this.plotted);
    const [points, ...legend] = figure.traces(plotted, { width });
    const opacity = this.#host.classList.contains("faded") ? FADED : 1;
    const data = [{ ...points, opacity: plotted.projection.scene.ensemble ? 0 : opacity }, ...legend];
    const picture = { data, layout: figure.layout(plotted, { width, height }), config: CONFIG };
    const chart = new Image();
    chart.src = await (await loadPlotly()).toImage(picture, { width, height, scale: rows.density });
    await chart.decode();
    return [regions.canvas, chart, rows.canvas, marks.canvas];
  }

  destroy() {
    window.Plotly?.purge(this.#chart);
    this.#listening = false;
    this.zoomed = false;
  }
}

class Layer {
  canvas = document.createElement("canvas");
  density = 1;
  /** @type {unknown[]} */
  #shown = [];

  /**
   * @param {Size} size
   * @param {number} density
   */
  resize({ width, height }, density) {
    this.density = density;
    Object.assign(this.canvas, { width: Math.round(width * density), height: Math.round(height * density) });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
  }

  /**
   * @param {Plotted} plotted
   * @param {unknown[]} inputs
   * @param {Painter} painter
   */
  paint(plotted, inputs, painter) {
    const all = [plotted, ...inputs];
    if (sameInputs(all, this.#shown)) return;
    this.#shown = all;
    const ctx = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const { left, top, width, height } = plotted.area;
    ctx.reset();
    ctx.scale(this.density, this.density);
    ctx.rect(left - 2, top - 2, width + 4, height + 4);
    ctx.clip();
    painter(ctx, plotted);
  }
}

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

/**
 * @param {Rect} rect
 * @param {number} x
 * @param {number} y
 */
export function inside({ left, top, width, height }, x, y) {
  return x >= left && x <= left + width && y >= top && y <= top + height;
}

/**
 * @param {PlotlyChart} chart
 * @param {Projection} projection
 * @returns {PlotArea}
 */
function readArea({ _fullLayout: { xaxis, yaxis } }, projection) {
  const [left, top, width, height] = [xaxis._offset, yaxis._offset, xaxis._length, yaxis._length];
  const x = axisScale(xaxis, projection.x, left, width);
  const y = axisScale(yaxis, projection.y, top + height, -height);
  return { left, top, width, height, x, y };
}

/**
 * @param {PlotlyAxis} plotlyAxis
 * @param {Axis} axis
 * @param {number} start The pixel of the range's first end.
 * @param {number} length
 * @returns {AxisScale}
 */
function axisScale(plotlyAxis, axis, start, length) {
  const [from, to] = plotlyAxis.range.map((end) => plotlyAxis.r2l(end) / (axis.dates ? DAY : 1));
  const slack = OVERSHOOT / Math.abs(length);
  return {
    pixel: (position) =>
      start + length * Math.max(-slack, Math.min(1 + slack, (position - from) / (to - from))),
    position: (pixel) => from + ((pixel - start) / length) * (to - from),
  };
}

/**
 * @param {HTMLElement} chart
 * @param {Omit<Plotted, "area">} plotted
 * @param {number[]} prototypes
 */
function readShapes(chart, { projection, markers }, prototypes) {
  return new Map(
    Array.from(chart.querySelectorAll(".traceprototypes .point"), (marker, position) => {
      const point = prototypes[position];
      const outline = new Path2D(marker.getAttribute("d") ?? "");
      return [figure.symbolOf(projection.scene, point), { outline, size: markers.size[point] }];
    }),
  );
}

/**
 * @param {HTMLElement} host
 * @param {State["theme"]} theme
 * @returns {ThemeColours}
 */
function readInks(host, theme) {
  const tokens = ["ink", "muted", "line-strong", "surface", "accent", "bad"];
  const [text, muted, line, surface, accent, danger] = tokens.map((token) => themeColour(token, theme));
  return { text, muted, line, surface, accent, danger, font: getComputedStyle(host).fontFamily };
}
