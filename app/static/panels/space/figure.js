// What Plotly draws: the points, the axes, and the legend or scale. No step changes any of it.

import { classColour, classMarker, SCALE, targetRange } from "treestep/core/palette";
import { DAY, TARGET } from "treestep/drawing/axes";
import { shortened } from "treestep/drawing/chart/frame";
import { hollowName } from "treestep/panels/space/markers";
import { literal } from "treestep/panels/space/plotly";

/** Above this many points, outlines on the markers hide more than they separate. */
const MOST_OUTLINED_POINTS = 400;
const LONGEST_TICK = 16;
/** Below this width, long class names would take a line each. An ensemble's caption needs those lines. */
const NARROW_LEGEND = 560;
const LEGEND_LINE = 19;
/** Plotly reads years of four digits. */
const [FIRST_MOMENT, LAST_MOMENT] = ["0000-01-01T00:00Z", "9999-12-31T23:59Z"].map(Date.parse);
/** Far fainter than a split's line, in both themes. */
const GRID = "rgba(128,138,158,0.12)";
export const TRANSPARENT = "rgba(0,0,0,0)";

/**
 * @param {Omit<Plotted, "area">} plotted
 * @param {number} point
 */
export function outlineOf({ projection, markers, colours }, point) {
  if (markers.hollow[point]) return { colour: markers.colour[point], width: 1.5 };
  const colour = projection.scene.task === "regression" ? colours.text : colours.surface;
  return { colour, width: projection.drawn.length > MOST_OUTLINED_POINTS ? 0 : 0.75 };
}

/** @param {Scene} scene @param {number} point */
export const symbolOf = (scene, point) =>
  scene.task === "regression" ? "circle" : classMarker(scene.points.target[point]);

/**
 * The points are one trace, so that no class is always drawn over another.
 * @param {Omit<Plotted, "area">} plotted
 * @param {{ width: number }} size
 */
export function traces(plotted, { width }) {
  return [scatter(plotted, plotted.projection.drawn), ...legendTraces(plotted, width)];
}

/**
 * @param {Omit<Plotted, "area">} plotted
 * @param {number[]} points
 */
export function scatter(plotted, points) {
  const { scene, x, y } = plotted.projection;
  const { size, hollow, colour } = plotted.markers;
  const outlines = points.map((point) => outlineOf(plotted, point));
  return {
    type: "scatter",
    mode: "markers",
    showlegend: false,
    x: points.map((point) => toPlotly(x, Number(x.at[point]))),
    y: points.map((point) => toPlotly(y, Number(y.at[point]))),
    marker: {
      symbol: points.map((point) => symbolOf(scene, point)),
      size: points.map((point) => size[point]),
      color: points.map((point) => (hollow[point] ? TRANSPARENT : colour[point])),
      opacity: 1,
      line: { color: outlines.map(({ colour }) => colour), width: outlines.map(({ width }) => width) },
    },
  };
}

/** @param {Omit<Plotted, "area">} plotted @param {number} width */
function legendTraces({ projection: { scene, y }, colours }, width) {
  const names = width < NARROW_LEGEND * (scene.ensemble ? 1.5 : 1) ? scene.brief_classes : scene.classes;
  /** @type {(name: string, marker: object, showlegend?: boolean) => object} */
  const entry = (name, marker, showlegend = true) => ({
    type: "scatter",
    mode: "markers",
    x: [null],
    y: [null],
    name: literal(name),
    showlegend,
    marker,
  });
  const found =
    scene.task === "regression"
      ? [entry("", { ...colourScale(scene), showscale: y.column !== TARGET }, false)]
      : names.map((name, k) => entry(name, { size: 9, color: classColour(k), symbol: classMarker(k) }));
  const hollow = { size: 8, color: TRANSPARENT, line: { color: colours.muted, width: 1.5 } };
  if (hollowName(scene)) found.push(entry(hollowName(scene), hollow));
  return found;
}

/** @param {Scene} scene */
function colourScale(scene) {
  const [low, high] = targetRange(scene);
  return {
    color: [low],
    cmin: low,
    cmax: high,
    colorscale: SCALE.map((colour, stop) => [stop / (SCALE.length - 1), colour]),
    colorbar: {
      title: { text: literal(shortened(scene.table.target, 30)), side: "right" },
      thickness: 10,
      outlinewidth: 0,
      ypad: 0,
      xpad: 2,
    },
  };
}

/**
 * @param {Omit<Plotted, "area">} plotted
 * @param {Size} size
 */
export function layout({ projection, colours }, { width, height }) {
  const hasLegend = projection.scene.task === "classification" || Boolean(hollowName(projection.scene));
  return {
    width,
    height,
    margin: { l: 44, r: 6, t: hasLegend ? 26 : 8, b: 38 },
    paper_bgcolor: TRANSPARENT,
    plot_bgcolor: TRANSPARENT,
    font: { family: colours.font, size: 12, color: colours.muted },
    showlegend: hasLegend,
    legend: {
      orientation: "h",
      x: 0,
      y: 1,
      yanchor: "bottom",
      // Whole lines; any more scroll.
      maxheight: 10 + LEGEND_LINE * Math.max(2, Math.floor(height / 100)),
      bgcolor: TRANSPARENT,
      font: { color: colours.text },
      itemclick: false,
      itemdoubleclick: false,
    },
    hovermode: false,
    // A finger must scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    uirevision: revision(projection),
    xaxis: axisLayout(projection.x, colours, width / 9, width / 22),
    yaxis: axisLayout(projection.y, colours, height / 9, (height - 64) / 12.5),
  };
}

/** The user's zoom lasts for as long as this stays the same. @param {Projection} projection */
export const revision = ({ x, y }) => JSON.stringify([x.name, x.range, y.name, y.range]);

/**
 * @param {Axis} axis
 * @param {ThemeColours} colours
 * @param {number} letters The room for its title.
 * @param {number} bands The room for its bands' labels.
 */
function axisLayout(axis, colours, letters, bands) {
  const name = literal(shortened(axis.name, letters));
  const shared = {
    type: axis.dates ? "date" : "linear",
    range: axis.range.map((end) => toPlotly(axis, end)),
    title: { text: name, standoff: 6, font: { size: 13, color: colours.text } },
    automargin: true,
    zeroline: false,
    showgrid: !axis.categories,
    gridcolor: GRID,
    ticks: "outside",
    ticklen: 4,
    tickcolor: colours.line,
    exponentformat: "power",
    minexponent: 9,
  };
  const labels = axis.categories;
  if (!labels) return shared;
  const every = Math.ceil(labels.length / Math.max(1, bands));
  const tickvals = [...labels.keys()].filter((code) => code % every === 0);
  const ticktext = tickvals.map((code) => literal(shortened(labels[code], LONGEST_TICK)));
  return { ...shared, tickvals, ticktext };
}

/**
 * @param {Axis} axis
 * @param {number} position
 */
function toPlotly(axis, position) {
  if (!axis.dates) return position;
  return new Date(Math.max(FIRST_MOMENT, Math.min(position * DAY, LAST_MOMENT))).toISOString().slice(0, -1);
}
