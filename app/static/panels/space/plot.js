// A Plotly scatter between canvases. Redrawing its points takes Plotly several frames, so what a step
// changes is painted under and over them, and only the layers that changed.

import { themeColour } from "treestep/core/palette";
import { DAY } from "treestep/drawing/axes";
import { CLEAR, edgeOf, layout, revision, scatter, symbolOf, traces } from "treestep/panels/space/figure";
import { CONFIG, loadPlotly } from "treestep/panels/space/plotly";
import { magnification } from "treestep/ui/size";

/** How far outside the frame a position out of view is held, in pixels. */
const OVERSHOOT = 1;
const FADED = 0.28;
/** Each SVG point slows every frame of the whole page, so more than this are painted on a canvas instead. */
const MOST_SVG_POINTS = 200;

/** @typedef {"regions" | "copy" | "rows" | "marks"} LayerName */

export class Plot {
  /** @type {Sheet | null} Null until Plotly has drawn. */
  sheet = null;
  /** Whether the user has zoomed in. Laying the plot again after `destroy` undoes that. */
  zoomed = false;
  #chart = /** @type {PlotlyChart} */ (/** @type {HTMLElement} */ (document.createElement("div")));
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
    this.#chart.className = "space-chart";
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
  async lay(projection, markers, theme, density = undefined) {
    const plotly = await loadPlotly();
    const size = { width: this.#host.clientWidth, height: this.#host.clientHeight };
    this.#size = size;
    const figure = { projection, markers, theme, colours: readInks(this.#host, theme) };
    // An ensemble's points change with every step, so they are always painted.
    const { drawn, scene } = projection;
    const visible = drawn.length <= MOST_SVG_POINTS && !scene.ensemble;
    const [points, ...keys] = traces(figure, size);
    // One unseen point of each symbol, whose outline the canvases copy.
    const specimens = [...new Map(drawn.map((point) => [symbolOf(scene, point), point])).values()];
    const unseen = { ...scatter(figure, specimens), uid: "specimens", opacity: 0 };
    await plotly.react(this.#chart, [{ ...points, visible }, unseen, ...keys], layout(figure, size), CONFIG);
    this.#shapes = readShapes(this.#chart, figure, specimens);
    const fineness = density ?? devicePixelRatio * magnification(this.#host);
    for (const layer of Object.values(this.#layers)) layer.resize(size, fineness);
    this.zoomed &&= revision(projection) === revision(this.sheet?.projection ?? projection);
    this.sheet = { ...figure, frame: readFrame(this.#chart, projection) };
    if (!this.#listening) this.#chart.on("plotly_relayout", () => this.#followZoom());
    this.#listening = true;
  }

  /** Whether the host still has the size that the plot was laid at. */
  get fits() {
    return this.#size.width === this.#host.clientWidth && this.#size.height === this.#host.clientHeight;
  }

  #followZoom() {
    if (!this.sheet) return;
    this.sheet = { ...this.sheet, frame: readFrame(this.#chart, this.sheet.projection) };
    this.zoomed = true;
    this.#onZoom?.();
  }

  /**
   * Paint a layer, unless it already shows these things.
   * @param {LayerName} name
   * @param {unknown[]} things
   * @param {Painter} painter
   */
  paint(name, things, painter) {
    if (this.sheet) this.#layers[name].paint(this.sheet, things, painter);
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
    this.paint("copy", [], (pen, sheet) => {
      const { drawn } = sheet.projection;
      if (drawn.length > MOST_SVG_POINTS) for (const point of drawn) this.stamp(pen, sheet, point);
    });
    this.paint("rows", [points], (pen, sheet) => {
      for (const point of points ?? []) this.stamp(pen, sheet, point);
    });
  }

  /**
   * Paint a point in Plotly's own shape and the sheet's size, in its place or at a given pixel.
   * @param {CanvasRenderingContext2D} pen
   * @param {Sheet} sheet
   * @param {number} point
   * @param {[number, number] | null} [pixel]
   */
  stamp(pen, sheet, point, pixel = pixelOf(sheet, point)) {
    const shape = this.#shapes.get(symbolOf(sheet.projection.scene, point));
    if (!shape || !pixel) return;
    const edge = edgeOf(sheet, point);
    const scale = sheet.markers.size[point] / shape.size;
    pen.transform(scale, 0, 0, scale, pixel[0], pixel[1]);
    pen.fillStyle = sheet.markers.hollow[point] ? CLEAR : sheet.markers.colour[point];
    pen.fill(shape.outline);
    if (edge.width) {
      pen.strokeStyle = edge.colour;
      pen.lineWidth = edge.width / scale;
      pen.stroke(shape.outline);
    }
    pen.transform(1 / scale, 0, 0, 1 / scale, -pixel[0] / scale, -pixel[1] / scale);
  }

  /** Every layer, bottom first, as images of one size. */
  async images() {
    const { regions, rows, marks } = this.#layers;
    const { width, height } = this.#size;
    const sheet = /** @type {Sheet} */ (this.sheet);
    const [points, ...keys] = traces(sheet, { width });
    const opacity = this.#host.classList.contains("faded") ? FADED : 1;
    const data = [{ ...points, opacity: sheet.projection.scene.ensemble ? 0 : opacity }, ...keys];
    const figure = { data, layout: layout(sheet, { width, height }), config: CONFIG };
    const chart = new Image();
    chart.src = await (await loadPlotly()).toImage(figure, { width, height, scale: rows.density });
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
   * @param {{ width: number, height: number }} size
   * @param {number} density
   */
  resize({ width, height }, density) {
    this.density = density;
    Object.assign(this.canvas, { width: Math.round(width * density), height: Math.round(height * density) });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
  }

  /**
   * @param {Sheet} sheet
   * @param {unknown[]} things
   * @param {Painter} painter
   */
  paint(sheet, things, painter) {
    const showing = [sheet, ...things];
    if (showing.every((thing, position) => thing === this.#shown[position])) return;
    this.#shown = showing;
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const { left, top, width, height } = sheet.frame;
    pen.reset();
    pen.scale(this.density, this.density);
    pen.rect(left - 2, top - 2, width + 4, height + 4);
    pen.clip();
    painter(pen, sheet);
  }
}

/**
 * Where a point is drawn, if it is in view.
 * @param {Sheet} sheet
 * @param {number} point
 * @returns {[number, number] | null}
 */
export function pixelOf({ projection, frame }, point) {
  const [x, y] = [projection.x.at[point], projection.y.at[point]];
  if (x === null || y === null) return null;
  const [across, down] = [frame.x.pixel(x), frame.y.pixel(y)];
  return inside(frame, across, down) ? [across, down] : null;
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
 * @returns {Frame}
 */
function readFrame({ _fullLayout: { xaxis, yaxis } }, { x, y }) {
  const [left, top, width, height] = [xaxis._offset, yaxis._offset, xaxis._length, yaxis._length];
  return {
    left,
    top,
    width,
    height,
    x: ruler(xaxis, x, left, width),
    y: ruler(yaxis, y, top + height, -height),
  };
}

/**
 * @param {PlotlyAxis} laid
 * @param {Axis} axis
 * @param {number} start The pixel of the range's first end.
 * @param {number} length
 * @returns {Ruler}
 */
function ruler(laid, axis, start, length) {
  const [from, to] = laid.range.map((end) => laid.r2l(end) / (axis.dates ? DAY : 1));
  const slack = OVERSHOOT / Math.abs(length);
  return {
    pixel: (position) =>
      start + length * Math.max(-slack, Math.min(1 + slack, (position - from) / (to - from))),
    position: (pixel) => from + ((pixel - start) / length) * (to - from),
  };
}

/**
 * @param {HTMLElement} chart
 * @param {Omit<Sheet, "frame">} sheet
 * @param {number[]} specimens
 */
function readShapes(chart, { projection, markers }, specimens) {
  return new Map(
    Array.from(chart.querySelectorAll(".tracespecimens .point"), (marker, position) => {
      const point = specimens[position];
      const outline = new Path2D(marker.getAttribute("d") ?? "");
      return [symbolOf(projection.scene, point), { outline, size: markers.size[point] }];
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
