// The tree that can be panned, zoomed, folded, pointed at and walked.

import { guard, html, keyed, nothing, render, svg } from "lit-html";
import { branchOf, treeAt } from "treestep/core/tree-at-step";
import { drawNodes, drawTree } from "treestep/drawing/tree/drawing";
import { fitTree, styleFor } from "treestep/drawing/tree/fitting";
import { layOut, NO_FOLDS } from "treestep/drawing/tree/layout";
import { marksOf, spotFor, titlesOf } from "treestep/drawing/tree/marks";
import { SKETCHED, ZOOM } from "treestep/drawing/tree/scales";
import { Camera } from "treestep/panels/tree/camera";
import { holds } from "treestep/panels/tree/framing";
import { cuts, drawGhost } from "treestep/panels/tree/ghost";
import { allLeaves, crumbs, foldedNote, minimap, wayOut, welcome } from "treestep/panels/tree/overview";
import { signposts, sketchMarks, sketchTree } from "treestep/panels/tree/sketch";
import { keyAt } from "treestep/panels/tree/walk";
import { icon } from "treestep/ui/icons";
import { pixelIn } from "treestep/ui/size";

/** @import { Look } from "treestep/drawing/tree/drawing" */
/** @import { Layout, Spot } from "treestep/drawing/tree/layout" */

/** In a tree of up to this many nodes, those out of view are drawn too, so that a screen reader finds them all. */
const ALL_DRAWN = 64;

/** @implements {View} */
export class TreeView {
  /** The nodes that the user has folded. */
  #folded = NO_FOLDS;
  /** The nodes that the user has opened since the last step, the latest first. @type {number[]} */
  #opened = [];
  /** Whether the user has asked for all of the tree, however small that makes it. */
  #unabridged = false;
  /** @type {State | null} */
  #drawn = null;
  /** @type {{ key: unknown[], layout: Layout, uncut: Layout | null } | null} */
  #laid = null;
  /** The node that the keyboard has walked to. @type {number | null} */
  #walked = null;

  /** @param {HTMLElement} body @param {HTMLElement} controls @param {Explorer} explorer */
  constructor(body, controls, explorer) {
    render(
      html`<svg class="tree" role="tree" aria-label="Decision tree"
          @click=${this.#onClick} @keydown=${this.#onKey} @pointermove=${this.#onPoint}
          @pointerleave=${() => explorer.act.point(null)}></svg><div></div>`,
      body,
      { host: this },
    );
    this.explorer = explorer;
    this.controls = controls;
    const [surface, overlay] = /** @type {HTMLElement[]} */ ([...body.children]);
    this.surface = surface;
    this.overlay = overlay;
    this.camera = new Camera(this.surface, () => this.#paint(false));
    this.camera.size = { width: body.clientWidth, height: body.clientHeight };
    this.resized = new ResizeObserver(() => {
      const { width, height } = this.camera.size;
      if (!body.clientWidth || (body.clientWidth === width && body.clientHeight === height)) return;
      this.camera.size = { width: body.clientWidth, height: body.clientHeight };
      this.#paint(false);
    });
    this.resized.observe(body);
  }

  /** @param {TreeAtStep} treeAtStep @param {number[]} opened @param {ReadonlySet<number>} folded */
  #lay(treeAtStep, opened, folded) {
    const { scene, index } = this.explorer.state;
    const { size } = this.camera;
    const fitted = fitTree(scene, index, size, { treeAtStep, opened, folded });
    if (!this.#unabridged || (!this.#hides(fitted) && holds(fitted.view, fitted.bounds))) return fitted;
    return layOut(scene, index, { treeAtStep, folded, room: size, box: styleFor(scene, index, size).box });
  }

  /** Whether a layout has folds that the user did not make. @param {Layout} layout */
  #hides({ spots }) {
    return [...spots.values()].some(({ id, folded }) => folded && !this.#folded.has(id));
  }

  /** The layout, and at a step that cuts a branch, the one before the cut. */
  get #layouts() {
    const { state } = this.explorer;
    const { scene, index, treeAtStep, step, node } = state;
    const followed = step.kind === "summary" ? [] : [node.id];
    const wishes = [this.#opened, this.#folded, this.#unabridged, this.camera.size];
    const key = [treeAtStep, followed[0], step.kind === "prune" && index, ...wishes];
    if (this.#laid?.key.every((part, at) => part === key[at])) return this.#laid;
    const before = cuts(state) && !this.#opened.length ? treeAt(scene, index - 1) : null;
    const uncut = before && this.#lay(before, [step.node], this.#folded);
    // Nothing opens in the room that the cut branch's ghost still takes.
    const shut = uncut && [...uncut.spots.values()].flatMap(({ id, folded }) => (folded ? id : []));
    const layout = this.#lay(treeAtStep, [...this.#opened, ...followed], shut ? new Set(shut) : this.#folded);
    this.#laid = { key, uncut, layout };
    return this.#laid;
  }

  get #layout() {
    return this.#layouts.layout;
  }

  get #current() {
    const { step, node, treeAtStep } = this.explorer.state;
    return step.kind === "summary" ? null : (spotFor(this.#layout, treeAtStep, node.id) ?? null);
  }

  /** @param {State} state */
  draw(state) {
    const before = this.#drawn;
    this.#drawn = state;
    const regrown = before?.scene !== state.scene;
    if (regrown) {
      this.#folded = NO_FOLDS;
      this.#watch("follow");
    }
    if (regrown || before.index !== state.index) this.#arrive(state);
    else if (before.probe !== state.probe) this.#opened = state.probe?.path.slice(-1) ?? [];
    this.#paint(!regrown);
  }

  /** @param {"follow" | "fit"} mode */
  #watch(mode) {
    [this.camera.mode, this.#unabridged] = [mode, mode === "fit"];
  }

  /** A new step opens any fold that hides its node, and brings the node into view. @param {State} state */
  #arrive({ treeAtStep, node }) {
    const hiding = [...this.#folded].filter((id) => branchOf(treeAtStep, id).includes(node.id, 1));
    if (hiding.length) this.#folded = new Set([...this.#folded].filter((id) => !hiding.includes(id)));
    this.#walked = null;
    if (this.#opened.length) this.#opened = [];
    if (this.camera.mode === "free" && this.#current) this.camera.reveal(this.#layout, this.#current);
  }

  /** @param {State} state */
  #picture(state) {
    const { layout, uncut } = this.#layouts;
    const cut = uncut?.spots.get(state.step.node);
    this.camera.frame(uncut ?? layout);
    const { shot, tall, seen } = this.camera;
    const [root] = layout.spots.values();
    const focus = layout.spots.get(this.#walked ?? -1) ?? this.#current ?? root;
    const marks = marksOf(layout, state, this.#current);
    /** @type {Look} */
    const look = {
      index: state.index,
      within: state.treeAtStep.nodes.length > ALL_DRAWN ? seen : undefined,
      marks,
      titles: titlesOf(state),
      focus: focus.id,
    };
    const content =
      shot.k < SKETCHED
        ? svg`${guard([layout, state.index], () => sketchTree(layout, state.index))}${sketchMarks(layout, marks)}${drawNodes(layout, [focus], { ...look, wordless: true })}`
        : svg`${uncut && cut ? drawGhost(uncut, cut, look) : nothing}${drawTree(layout, look)}`;
    return svg`<g class="shot" role="none" style="transform: translate(${shot.x}px, ${shot.y}px) scale(${shot.k}, ${tall})">${content}</g>
      ${shot.k < SKETCHED ? signposts(layout, this.camera) : nothing}`;
  }

  /** @param {boolean} glide */
  #paint(glide) {
    const { surface } = this;
    const { state } = this.explorer;
    if (state.scene !== this.#drawn?.scene) return;
    const focused = surface.contains(document.activeElement);
    surface.classList.toggle("gliding", glide);
    render(keyed(state.scene, this.#picture(state)), surface);
    /** @type {SVGElement | null} */
    const reached = surface.querySelector("[tabindex='0']");
    if (focused) reached?.focus({ preventScroll: true });
    render(this.#bearings(state), this.overlay);
    render(this.#buttons(), this.controls);
  }

  /** A listener that makes a change and shows it. @param {() => unknown} change */
  #after(change) {
    return () => {
      change();
      this.#paint(true);
    };
  }

  /** @param {State} state */
  #bearings(state) {
    const { camera } = this;
    const layout = this.#layout;
    const folded = state.step.kind === "summary" && !this.#unabridged && this.#hides(layout);
    const toTop = () =>
      wayOut(
        "Back to the top",
        this.#after(() => this.#toTop()),
      );
    const toWhole = () =>
      wayOut(
        allLeaves(state.treeAtStep),
        this.#after(() => this.#watch("fit")),
      );
    const noted = folded && camera.mode === "follow" && camera.seen.top <= 0;
    return [
      welcome(state),
      crumbs(
        layout,
        layout.spots.get(this.#opened[0]) ?? this.#current,
        camera,
        folded ? [toTop(), toWhole()] : nothing,
      ),
      minimap(layout, state.index, camera, () => this.#paint(false)),
      noted ? foldedNote(toWhole()) : nothing,
    ];
  }

  #buttons() {
    const { camera } = this;
    const fit = camera.mode === "fit";
    return html`${camera.mode === "free" ? html`<button type="button" class="quiet" title="Follow the steps again" @click=${this.#after(() => this.#watch("follow"))}>Follow</button>` : nothing}
      <button type="button" class="quiet" title="Keep the whole tree in view" aria-pressed=${fit}
        @click=${this.#after(() => this.#watch(fit ? "follow" : "fit"))}>Fit</button>
      <button type="button" class="quiet" aria-label="Zoom out" @click=${this.#after(() => camera.zoomBy(1 / ZOOM.step))}>${icon("minus")}</button>
      <button type="button" class="quiet" aria-label="Zoom in" @click=${this.#after(() => camera.zoomBy(ZOOM.step))}>${icon("plus")}</button>`;
  }

  /** The node under an event. A sketch has no elements for its nodes, so there the nearest is taken. @param {Event} event */
  #spotOf(event) {
    const { spots, box } = this.#layout;
    const element = /** @type {Element} */ (event.target).closest("[data-node]");
    if (element) return spots.get(Number(element.getAttribute("data-node")));
    const { shot, tall } = this.camera;
    if (shot.k >= SKETCHED || !(event instanceof MouseEvent)) return undefined;
    const [across, down] = pixelIn(this.surface, event);
    const [x, y] = [(across - shot.x) / shot.k, (down - shot.y) / tall];
    return [...spots.values()].find(
      (spot) =>
        Math.abs(spot.x - x) <= Math.max(spot.width / 2, 3 / shot.k) &&
        y >= spot.y &&
        y <= spot.y + box.height,
    );
  }

  /** @param {Spot} spot */
  #toggle({ id, folded }) {
    const others = [...this.#folded].filter((other) => other !== id);
    this.#folded = new Set(folded ? others : [...others, id]);
    if (folded) this.#opened = [id, ...this.#opened];
    this.#paint(true);
  }

  #toTop() {
    this.#opened = [];
    this.#watch("follow");
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const spot = this.#spotOf(event);
    if (!spot) return;
    if (spot.folded || /** @type {Element} */ (event.target).closest(".fold")) this.#toggle(spot);
    else this.explorer.act.goToNode(spot.id);
  }

  /** @param {PointerEvent} event */
  #onPoint(event) {
    const node = this.#spotOf(event)?.id;
    const { state, act } = this.explorer;
    if (event.buttons || node === state.pointed?.node) return;
    act.point(node === undefined ? null : { node });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const spot = this.#spotOf(event);
    const deed = spot && !event.altKey && keyAt(event.key, spot, this.#layout);
    if (!deed) return;
    event.preventDefault();
    if (deed.choose) return this.explorer.act.goToNode(spot.id);
    this.#walked = (deed.focus ?? spot).id;
    if (deed.toggle) this.#toggle(spot);
    this.camera.reveal(this.#layout, this.#layout.spots.get(this.#walked) ?? spot);
    this.#paint(true);
  }

  destroy() {
    this.resized.disconnect();
  }
}
