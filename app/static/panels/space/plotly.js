// Loading Plotly, and writing positions and a user's text for it.

import { DAY } from "treestep/drawing/axes";
import { afterPaint } from "treestep/ui/after-paint";

/** @type {Promise<PlotlyLibrary> | undefined} */
let loading;

/** Plotly is over a megabyte of script, so it waits until the rest of the page has been painted. */
export function loadPlotly() {
  loading ??= (async () => {
    if (!window.Plotly) {
      await afterPaint();
      await import("plotly");
    }
    return /** @type {PlotlyLibrary} */ (window.Plotly);
  })();
  return loading;
}

export const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  typesetMath: false,
  showTips: false,
  showAxisDragHandles: false,
  doubleClick: false,
};

/**
 * Text that Plotly will show as it is, not read as HTML, a template or TeX.
 * @param {string} text
 */
export function literal(text) {
  return text.replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** Plotly reads years of four digits. */
const [FIRST_MOMENT, LAST_MOMENT] = ["0000-01-01T00:00Z", "9999-12-31T23:59Z"].map(Date.parse);

/**
 * @param {Axis} axis
 * @param {number} position
 */
export function toPlotly(axis, position) {
  if (!axis.dates) return position;
  return new Date(Math.max(FIRST_MOMENT, Math.min(position * DAY, LAST_MOMENT))).toISOString().slice(0, -1);
}

/** Plotly writes a date as "2024-03-01", with a time after a space if it has one. @param {Axis} axis @param {number | string} value */
export function fromPlotly(axis, value) {
  if (!axis.dates) return Number(value);
  const [day, time = "00:00"] = String(value).split(/[ T]/);
  return Date.parse(`${day}T${time}Z`) / DAY;
}
