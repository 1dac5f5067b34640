// Paints one step on a plot, for the screen or for a PNG.

import { chooseColumns } from "treestep/drawing/axes";
import { captionText } from "treestep/panels/space/caption";
import { ensembleCaptionText, paintEnsemble } from "treestep/panels/space/ensemble";
import { markersOf } from "treestep/panels/space/markers";
import { paintOverlay } from "treestep/panels/space/overlay";
import { Plot } from "treestep/panels/space/plot";
import { project } from "treestep/panels/space/projection";
import { paintRegions } from "treestep/panels/space/regions";
import { surfaceRequest } from "treestep/panels/space/surface";

const PNG = { width: 900, height: 560, margin: 16, caption: 22, density: 2 };

/**
 * @param {Plot} plot
 * @param {State} state
 */
export function paintStep(plot, state) {
  const { treeAtStep, step, trial, trying, pointed, probe } = state;
  // The finished tree has no region outlined.
  const focus = step.kind === "summary" ? null : state.node;
  plot.paint("regions", [treeAtStep, focus], (ctx, plotted) => paintRegions(ctx, plotted, treeAtStep, focus));
  plot.bringForward(focus && focus.parent !== null ? focus.points : null);
  plot.paint("marks", [focus, step, trial, trying, pointed, probe], (ctx, plotted) => {
    paintOverlay(ctx, plotted, state, focus);
  });
}

/** Paint the step without what is pointed at, and give its caption. @param {Plot} plot @param {Projection} projection @param {Explorer} explorer */
async function paintStatic(plot, projection, explorer) {
  const state = { ...explorer.state, pointed: null };
  if (!state.scene.ensemble) {
    paintStep(plot, state);
    return captionText(projection, state);
  }
  const request = surfaceRequest(explorer, projection, state.index);
  /** @type {Surface | null} */
  const surface = request && (await explorer.source.get(state.link, "surface", request));
  paintEnsemble(plot, state, surface);
  return ensembleCaptionText(projection, state, surface);
}

/**
 * The feature space at this step, with its legend and caption. The panel need not be open.
 * @param {Explorer} explorer
 * @returns {Promise<Blob>}
 */
export async function featureSpacePng(explorer) {
  const { root, state } = explorer;
  const { width, height, margin, density } = PNG;
  const host = root.appendChild(document.createElement("div"));
  host.style.cssText = `position: fixed; left: -200vw; width: ${width}px; height: ${height}px`;
  const plot = new Plot(host);
  try {
    const projection = project(state.scene, chooseColumns(state));
    await plot.update(projection, markersOf(state.scene), state.theme, density);
    const caption = await paintStatic(plot, projection, explorer);
    const { colours } = /** @type {Plotted} */ (plot.plotted);
    const full = [width + 2 * margin, height + 2 * margin + (caption ? PNG.caption : 0)];
    const canvas = new OffscreenCanvas(full[0] * density, full[1] * density);
    const ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    ctx.scale(density, density);
    ctx.fillStyle = colours.surface;
    ctx.fillRect(0, 0, full[0], full[1]);
    for (const image of await plot.images()) ctx.drawImage(image, margin, margin, width, height);
    Object.assign(ctx, { fillStyle: colours.muted, font: `12px ${colours.font}` });
    ctx.fillText(caption, margin, full[1] - margin, width);
    return await canvas.convertToBlob();
  } finally {
    plot.destroy();
    host.remove();
  }
}
