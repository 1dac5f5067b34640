// The feature space: the rows as points, and the regions that the tree has made so far.

import { html, render } from "lit-html";
import { sameInputs } from "treestep/core/cache";
import { caption, describe } from "treestep/panels/space/caption";
import { createControls } from "treestep/panels/space/controls";
import { Editor } from "treestep/panels/space/editing";
import {
  ensembleCaption,
  ensembleCaptionText,
  pictureOfEnsemble,
  surfaceOf,
} from "treestep/panels/space/ensemble";
import { heading } from "treestep/panels/space/heading";
import { partitionOf } from "treestep/panels/space/partition";
import { Plot } from "treestep/panels/space/plot";
import { loadPlotly } from "treestep/panels/space/plotly";
import { listenForPointer } from "treestep/panels/space/pointer";
import { createProbeHandle } from "treestep/panels/space/probe";
import { project } from "treestep/panels/space/projection";
import { axesAreFixed, scopeOf, sliceOf } from "treestep/panels/space/scope";
import { pictureOfStep } from "treestep/panels/space/step";
import { surfaceRequest } from "treestep/panels/space/surface";
import { createTransition } from "treestep/panels/space/transition";
import { zoomOf, zoomView } from "treestep/panels/space/zoom";
import { findAll } from "treestep/ui/dom";
import { isKeyHeld, REPEAT_MS } from "treestep/ui/held-key";
import { stageOf } from "treestep/ui/members";
import { magnification, watchSize } from "treestep/ui/size";

/** @implements {View} */
class SpaceView {
  /** @type {Projection | null} */
  #projection = null;
  /** @type {Partition | null} */
  #partition = null;
  /** @type {Record<"projection" | "partition" | "controls", unknown[]>} */
  #inputs = { projection: [], partition: [], controls: [] };
  #drawings = 0;
  #catchUp = 0;

  /**
   * @param {HTMLElement} body
   * @param {HTMLElement} controls
   * @param {Explorer} explorer
   */
  constructor(body, controls, explorer) {
    const { act } = explorer;
    render(
      html`<div class="space">
        <div class="space-heading"></div>
        <div class="space-stage" role="img"></div>
        <button class="space-unzoom small" hidden @click=${() => act.changeView({ zoom: "" })}>Reset zoom</button>
        <div class="space-caption"></div>
      </div>`,
      body,
    );
    const [header, container, unzoom, footer] = findAll(body, ".space > *");
    const redraw = () => this.draw(explorer.state);
    this.explorer = explorer;
    this.elements = { header, container, unzoom, footer };
    this.plot = new Plot(
      container,
      (ends) => this.#projection && act.changeView(zoomView(this.#projection, ends)),
    );
    this.editor = new Editor(container, this.plot, explorer, redraw);
    this.animate = createTransition(container);
    this.placeHandle = createProbeHandle(container, this.plot, explorer);
    this.pointing = listenForPointer(container, this.plot, explorer, () =>
      this.editor.on ? null : this.#partition,
    );
    this.drawControls = createControls(controls, explorer, this.editor);
    watchSize(container, redraw);
  }

  /** @param {State} state @returns {void | Promise<void>} */
  draw(state) {
    if (!this.explorer.showing("space")) return;
    // Under a held key, nobody can read a tried cut or new axes. The whole table shows the splits until it is let go.
    const hurried = isKeyHeld() && !state.scene.ensemble;
    clearTimeout(this.#catchUp);
    if (hurried) this.#catchUp = setTimeout(() => this.draw(this.explorer.state), REPEAT_MS);
    if (hurried && this.#partition?.tree === state.treeAtStep) return;
    const scope = scopeOf(state, !hurried);
    const projection = this.#project(state.scene, scope);
    const partition = this.#partitionOf(projection, state);
    const { header, container, unzoom, footer } = this.elements;
    // A member's own table holds draws or residuals, which are not there to be edited.
    if (this.editor.on && state.scene.member) return this.editor.toggle(projection);
    const { ensemble } = state.scene;
    const surface = ensemble && surfaceOf(this.explorer, projection);
    render(heading(projection, scope, this.explorer), header);
    if (this.editor.on) render(this.editor.toolbar(projection), footer);
    else if (!ensemble) render(caption(projection, partition, this.explorer), footer);
    else if (surface !== undefined || !footer.querySelector(".space-key"))
      render(ensembleCaption(projection, state, surface), footer);
    container.ariaLabel = ensemble
      ? ensembleCaptionText(projection, state, surface)
      : describe(projection, state);
    unzoom.hidden = !zoomOf(state, projection);
    this.#drawControls(projection, state);
    return this.#plotStep(projection, partition, state, surface);
  }

  /**
   * Plotly lays the page out, so it waits until every other view has made its changes.
   * @param {Projection} projection @param {Partition} partition @param {State} state @param {Surface | null} [surface]
   */
  async #plotStep(projection, partition, state, surface) {
    const drawing = ++this.#drawings;
    const plotly = await loadPlotly();
    const { container } = this.elements;
    if (drawing !== this.#drawings || !container.clientWidth) return;
    const before = this.plot.plotted;
    // An ensemble's last picture stays until all of this one's has arrived.
    const waiting = state.scene.ensemble && (surface === undefined || !stageOf(state));
    if (waiting && before?.projection === projection) return;
    const plotted = this.plot.frame(projection, {
      size: { width: container.clientWidth, height: container.clientHeight },
      density: devicePixelRatio * magnification(container),
      theme: state.theme,
      zoom: zoomOf(state, projection),
    });
    if (plotted !== before) this.pointing.hide();
    this.placeHandle(!this.editor.on);
    if (state.scene.ensemble)
      return this.plot.show(plotly, pictureOfEnsemble(plotted, state, surface ?? null));
    this.animate(plotted, state.node.id);
    return this.plot.show(plotly, pictureOfStep(plotted, partition, state));
  }

  /** @param {State} state @param {number} index */
  prepare(state, index) {
    if (!state.scene.ensemble) return;
    const request = surfaceRequest(this.explorer, this.#project(state.scene, scopeOf(state)), index);
    if (request) this.explorer.prefetch("surface", request);
  }

  /** @param {Projection} projection @param {State} state */
  #drawControls(projection, state) {
    const inputs = [projection, state.link.view.follow, axesAreFixed(state), this.editor.on];
    if (!sameInputs(inputs, this.#inputs.controls)) this.drawControls(projection);
    this.#inputs.controls = inputs;
  }

  /** @param {Scene} scene @param {Scope} scope */
  #project(scene, scope) {
    const before = this.#projection;
    const inputs = [scene, scope.node, ...scope.columns];
    if (before && sameInputs(inputs, this.#inputs.projection)) return before;
    this.#inputs.projection = inputs;
    this.#projection = project(scene, scope);
    if (before && this.editor.on) keepRanges(this.#projection, before);
    return this.#projection;
  }

  /** @param {Projection} projection @param {State} state */
  #partitionOf(projection, state) {
    const branches = sliceOf(state);
    const inputs = [projection, state.treeAtStep, branches];
    if (!this.#partition || !sameInputs(inputs, this.#inputs.partition))
      this.#partition = partitionOf(projection, state.treeAtStep, branches);
    this.#inputs.partition = inputs;
    return this.#partition;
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
