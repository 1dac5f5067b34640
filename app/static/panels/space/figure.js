// What Plotly draws: the points, the axes, and the legend or scale. No step changes any of it.

import { classColour, classMarker, SCALE, targetRange } from "treestep/core/palette";
import { DAY, TARGET } from "treestep/drawing/axes";
import { shortened } from "treestep/drawing/chart/frame";
import { hollowName } from "treestep/panels/space/markers";
import { literal } from "treestep/panels/space/plotly";

/** Above this many points, an edge round each one hides more than it separates. */
const MOST_EDGED_POINTS = 400;
const LONGEST_TICK = 16;
/** Below this width, long class names would take a line each. An ensemble's caption needs those lines. */
const NARROW_LEGEND = 560;
const LEGEND_LINE = 19;
/** Plotly reads years of four digits. */
const [FIRST_MOMENT, LAST_MOMENT] = ["0000-01-01T00:00Z", "9999-12-31T23:59Z"].map(Date.parse);
/** Far fainter than a cut, on either surface. */
const GRID = "rgba(128,138,158,0.12)";
export const CLEAR = "rgba(0,0,0,0)";

/**
 * @param {Omit<Sheet, "frame">} sheet
 * @param {number} point
 */
export function edgeOf({ projection, markers, colours }, point) {
  if (markers.hollow[point]) return { colour: markers.colour[point], width: 1.5 };
  const colour = projection.scene.task === "regression" ? colours.text : colours.surface;
  return { colour, width: projection.drawn.length > MOST_EDGED_POINTS ? 0 : 0.75 };
}

/** @param {Scene} scene @param {number} point */
export const symbolOf = (scene, point) =>
  scene.task === "regression" ? "circle" : classMarker(scene.points.target[point]);

/**
 * The points are one trace, so that no class is always drawn over another.
 * @param {Omit<Sheet, "frame">} sheet
 * @param {{ width: number }} size
 */
export function traces(sheet, { width }) {
  return [scatter(sheet, sheet.projection.drawn), ...keys(sheet, width)];
}

/**
 * @param {Omit<Sheet, "frame">} sheet
 * @param {number[]} points
 */
export function scatter(sheet, points) {
  const { scene, x, y } = sheet.projection;
  const { size, hollow, colour } = sheet.markers;
  const edges = points.map((point) => edgeOf(sheet, point));
  return {
    type: "scatter",
    mode: "markers",
    showlegend: false,
    x: points.map((point) => plotted(x, Number(x.at[point]))),
    y: points.map((point) => plotted(y, Number(y.at[point]))),
    marker: {
      symbol: points.map((point) => symbolOf(scene, point)),
      size: points.map((point) => size[point]),
      color: points.map((point) => (hollow[point] ? CLEAR : colour[point])),
      opacity: 1,
      line: { color: edges.map((edge) => edge.colour), width: edges.map((edge) => edge.width) },
    },
  };
}

/** @param {Omit<Sheet, "frame">} sheet @param {number} width */
function keys({ projection: { scene, y }, colours }, width) {
  const names = width < NARROW_LEGEND * (scene.ensemble ? 1.5 : 1) ? scene.brief_classes : scene.classes;
  /** @type {(name: string, marker: object, showlegend?: boolean) => object} */
  const key = (name, marker, showlegend = true) => {
    return {
      type: "scatter",
      mode: "markers",
      x: [null],
      y: [null],
      name: literal(name),
      showlegend,
      marker,
    };
  };
  const found =
    scene.task === "regression"
      ? [key("", { ...scale(scene), showscale: y.column !== TARGET }, false)]
      : names.map((name, k) => key(name, { size: 9, color: classColour(k), symbol: classMarker(k) }));
  if (hollowName(scene)) {
    found.push(key(hollowName(scene), { size: 8, color: CLEAR, line: { color: colours.muted, width: 1.5 } }));
  }
  return found;
}

/** @param {Scene} scene */
function scale(scene) {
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
 * @param {Omit<Sheet, "frame">} sheet
 * @param {{ width: number, height: number }} size
 */
export function layout({ projection, colours }, { width, height }) {
  const keyed = projection.scene.task === "classification" || Boolean(hollowName(projection.scene));
  return {
    width,
    height,
    margin: { l: 44, r: 6, t: keyed ? 26 : 8, b: 38 },
    paper_bgcolor: CLEAR,
    plot_bgcolor: CLEAR,
    font: { family: colours.font, size: 12, color: colours.muted },
    showlegend: keyed,
    legend: {
      orientation: "h",
      x: 0,
      y: 1,
      yanchor: "bottom",
      // Whole lines; any more scroll.
      maxheight: 10 + LEGEND_LINE * Math.max(2, Math.floor(height / 100)),
      bgcolor: CLEAR,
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
  const shared = {
    type: axis.dates ? "date" : "linear",
    range: axis.range.map((end) => plotted(axis, end)),
    title: {
      text: literal(shortened(axis.name, letters)),
      standoff: 6,
      font: { size: 13, color: colours.text },
    },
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
  if (!axis.categories) return shared;
  const every = Math.ceil(axis.categories.length / Math.max(1, bands));
  const tickvals = [...axis.categories.keys()].filter((code) => code % every === 0);
  const labels = axis.categories;
  return {
    ...shared,
    tickvals,
    ticktext: tickvals.map((code) => literal(shortened(labels[code], LONGEST_TICK))),
  };
}

/**
 * @param {Axis} axis
 * @param {number} position
 */
function plotted(axis, position) {
  if (!axis.dates) return position;
  return new Date(Math.max(FIRST_MOMENT, Math.min(position * DAY, LAST_MOMENT))).toISOString().slice(0, -1);
}
