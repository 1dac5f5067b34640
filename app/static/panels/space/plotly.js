// Loading Plotly, and escaping a user's text for it.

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
