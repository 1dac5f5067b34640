// The feature space: the rows as points, and the regions that the tree has made so far.

import { html, render } from "lit-html";
import { sameInputs } from "treestep/core/cache";
import { chooseColumns } from "treestep/drawing/axes";
import { caption, describe } from "treestep/panels/space/caption";
import { createControls } from "treestep/panels/space/controls";
import { Editor } from "treestep/panels/space/editing";
import {
  ensembleCaption,
  ensembleCaptionText,
  paintEnsemble,
  surfaceOf,
} from "treestep/panels/space/ensemble";
import { markersOf } from "treestep/panels/space/markers";
import { paintStep } from "treestep/panels/space/picture";
import { Plot } from "treestep/panels/space/plot";
import { listenForPointer } from "treestep/panels/space/pointer";
import { project } from "treestep/panels/space/projection";
import { surfaceRequest } from "treestep/panels/space/surface";
import { createTransition } from "treestep/panels/space/transition";
import { afterPaint } from "treestep/ui/after-paint";
import { findAll } from "treestep/ui/dom";
import { watchSize } from "treestep/ui/size";

/** @implements {View} */
class SpaceView {
  /** @type {Projection | null} */
  #projection = null;
  /** @type {Promise<void> | null} Plotly's work in hand. */
  #updating = null;
  #stale = false;

  /**
   * @param {HTMLElement} body
   * @param {HTMLElement} controls
   * @param {Explorer} explorer
   */
  constructor(body, controls, explorer) {
    render(
      html`<div class="space">
        <div class="space-stage" role="img"></div>
        <button class="space-unzoom small" hidden @click=${() => this.#unzoom()}>Reset zoom</button>
        <div class="space-caption"></div>
      </div>`,
      body,
    );
    const [container, unzoom, footer] = findAll(body, ".space > *");
    const redraw = () => this.draw(explorer.state);
    this.explorer = explorer;
    this.elements = { container, unzoom, footer };
    this.plot = new Plot(container, redraw);
    this.editor = new Editor(container, this.plot, explorer, redraw);
    this.animate = createTransition(container);
    this.pointing = listenForPointer(container, this.plot, explorer, () => this.editor.on);
    this.drawControls = createControls(controls, explorer, this.editor);
    watchSize(container, () => {
      this.#stale ||= !this.plot.fits;
      redraw();
    });
  }

  /** @param {State} state @returns {void | Promise<void>} */
  draw(state) {
    // Plotly may finish after another tab has been opened.
    if (!this.explorer.showing("space")) return;
    const projection = this.#project(state);
    const { container, unzoom, footer } = this.elements;
    // A member's own table holds draws or residuals, which are not there to be edited.
    if (this.editor.on && state.scene.member) return this.editor.toggle(projection);
    const { ensemble } = state.scene;
    const surface = ensemble && surfaceOf(this.explorer, projection);
    if (this.editor.on) render(this.editor.toolbar(projection), footer);
    else if (!ensemble) render(caption(projection, state, this.explorer), footer);
    else if (surface !== undefined || !footer.querySelector(".space-key"))
      render(ensembleCaption(projection, state, surface), footer);
    container.ariaLabel = ensemble
      ? ensembleCaptionText(projection, state, surface)
      : describe(projection, state);
    this.#drawControls(projection, state);
    const { plotted } = this.plot;
    const outdated = plotted?.projection !== projection || plotted.theme !== state.theme;
    if (this.#updating || this.#stale || outdated) {
      this.#updating ??= this.#update();
      return this.#updating;
    }
    unzoom.hidden = !this.plot.zoomed;
    if (ensemble) return paintEnsemble(this.plot, state, surface);
    // Setting a canvas's font lays the page out, so it waits until every other view has made its changes.
    return Promise.resolve().then(() => {
      paintStep(this.plot, state);
      this.animate(plotted, state.node.id);
    });
  }

  /** @param {State} state @param {number} index */
  prepare(state, index) {
    const request = state.scene.ensemble && surfaceRequest(this.explorer, this.#project(state), index);
    if (request) this.explorer.prefetch("surface", request);
  }

  /** @type {unknown[]} */
  #controlInputs = [];

  /** @param {Projection} projection @param {State} state */
  #drawControls(projection, state) {
    const inputs = [projection, state.link.view.follow, this.editor.on];
    if (!sameInputs(inputs, this.#controlInputs)) this.drawControls(projection);
    this.#controlInputs = inputs;
  }

  /** @param {State} state */
  #project(state) {
    const before = this.#projection;
    const columns = chooseColumns(state);
    if (before?.scene === state.scene && before.x.column === columns[0] && before.y.column === columns[1]) {
      return before;
    }
    const projection = project(state.scene, columns);
    if (before && this.editor.on) keepRanges(projection, before);
    this.#projection = projection;
    return projection;
  }

  async #update() {
    const projection = /** @type {Projection} */ (this.#projection);
    const shown = this.plot.plotted?.projection.scene;
    try {
      // When the table changes, let the other panels paint before Plotly starts.
      if (shown && shown.table.id !== projection.scene.table.id && !this.editor.on) await afterPaint();
      await this.plot.update(projection, markersOf(projection.scene), this.explorer.state.theme);
    } finally {
      this.#updating = null;
    }
    this.#stale = !this.plot.fits;
    this.pointing.hide();
    // The step, or even the tree, may have moved on while Plotly worked.
    return this.draw(this.explorer.state);
  }

  #unzoom() {
    this.plot.destroy();
    this.#stale = true;
    this.draw(this.explorer.state);
  }
}

/**
 * The axes must not shift under the pointer after each edit.
 * @param {Projection} projection
 * @param {Projection} before
 */
function keepRanges(projection, before) {
  for (const side of /** @type {const} */ (["x", "y"])) {
    const [axis, { name, categories, range }] = [projection[side], before[side]];
    const fits = axis.at.every((at) => at === null || (range[0] <= at && at <= range[1]));
    if (axis.name === name && !axis.categories && !categories && fits) axis.range = range;
  }
}

/** @type {Panel} */
export default {
  id: "space",
  title: "Feature space",
  card: "space",
  order: 10,
  subject: "any",
  mount: (body, controls, explorer) => new SpaceView(body, controls, explorer),
};
