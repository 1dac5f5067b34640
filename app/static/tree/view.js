// The tree that can be panned, zoomed, folded, pointed at and walked.

import { guard, html, keyed, nothing, render, svg } from "lit-html";
import { pixelIn } from "treestep/chart/size";
import { icon } from "treestep/icons";
import { grows } from "treestep/places";
import { branchOf, standingAt } from "treestep/standing";
import { abridge, abridgedNote } from "treestep/tree/abridging";
import { Camera } from "treestep/tree/camera";
import { drawNodes, drawTree } from "treestep/tree/drawing";
import { SKETCHED, scaleToFit } from "treestep/tree/framing";
import { cuts, drawGhost } from "treestep/tree/ghost";
import { layOut, planStep } from "treestep/tree/layout";
import { marksOf, spotFor, titlesOf } from "treestep/tree/marks";
import { crumbs, minimap, welcome } from "treestep/tree/overview";
import { signposts, sketchMarks, sketchTree } from "treestep/tree/sketch";
import { keyAt } from "treestep/tree/walk";

/** @import { Look } from "treestep/tree/drawing" */
/** @import { Layout, Spot } from "treestep/tree/layout" */

/** Below this scale a node says less. */
const DISTANT = 0.7;
/** Its type is then this many pixels on the screen. */
const DISTANT_TYPE = 10.5;
/** Up to this many nodes, those out of view are drawn too, so that a screen reader finds them all. */
const ALL_DRAWN = 64;
const ZOOM_STEP = 1.35;

/** @implements {View} */
export class TreeView {
  /** @type {ReadonlySet<number>} */
  #folded = new Set();
  /** The node that an abridged tree keeps open. @type {number | null} */
  #opened = null;
  /** Whether the user has asked for all of a finished tree, however small that makes it. */
  #unabridged = false;
  /** @type {State | null} */
  #drawn = null;
  /** @type {{ key: unknown[], layout: Layout, uncut: Layout | null, abridged: boolean } | null} */
  #laid = null;
  /** The node that the keyboard has walked to. @type {number | null} */
  #walked = null;
  /** Whether a row was sent down the tree since the last step. The view then follows the row. */
  #probing = false;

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

  /** The layout, and at a step that cuts a branch, the one before the cut. */
  get #layouts() {
    const { state } = this.explorer;
    const { scene, index, standing } = state;
    const spacing = { folded: this.#folded, room: this.camera.size };
    const abridging = state.step.kind === "summary" && !this.#unabridged;
    const key = [
      abridging && this.#opened,
      standing,
      spacing.folded,
      spacing.room,
      planStep(scene, index),
      grows(state.step),
      cuts(state),
    ];
    if (!this.#laid?.key.every((part, at) => part === key[at])) {
      const uncut = cuts(state)
        ? layOut(scene, index, { ...spacing, standing: standingAt(scene, index - 1) })
        : null;
      const whole = layOut(scene, index, { ...spacing, standing });
      const abridged = abridging ? abridge(whole, state, spacing.room, this.#opened) : null;
      this.#laid = { key, uncut, layout: abridged ?? whole, abridged: Boolean(abridged) };
    }
    return this.#laid;
  }

  get #layout() {
    return this.#layouts.layout;
  }

  get #current() {
    const { step, node, standing } = this.explorer.state;
    return step.kind === "summary" ? null : (spotFor(this.#layout, standing, node.id) ?? null);
  }

  /** Whether what was opened in an abridged tree makes even that too large to show whole. */
  get #tooDeep() {
    return scaleToFit(this.#layout.bounds, this.camera.size) < SKETCHED;
  }

  get #openedSpot() {
    return this.#layout.spots.get(this.#opened ?? -1) ?? null;
  }

  /** @param {State} state */
  draw(state) {
    const before = this.#drawn;
    this.#drawn = state;
    const regrown = before?.scene !== state.scene;
    if (regrown) {
      this.#folded = new Set();
      this.#watch("follow");
    }
    if (regrown || before.index !== state.index) this.#arrive(state);
    else if (before.probe !== state.probe)
      [this.#probing, this.#opened] = [true, state.probe?.path.at(-1) ?? null];
    this.#paint(!regrown);
  }

  /** @param {"follow" | "fit"} mode */
  #watch(mode) {
    [this.camera.mode, this.#unabridged] = [mode, mode === "fit"];
  }

  /** A new step opens any fold that hides its node, and brings the node into view. @param {State} state */
  #arrive({ standing, node }) {
    const hiding = [...this.#folded].filter((id) => branchOf(standing, id).includes(node.id, 1));
    if (hiding.length) this.#folded = new Set([...this.#folded].filter((id) => !hiding.includes(id)));
    [this.#walked, this.#opened, this.#probing] = [null, null, false];
    if (this.camera.mode !== "free") return;
    this.camera.moved = new Map();
    if (this.#current) this.camera.reveal(this.#layout, this.#current);
  }

  /** Aim the camera, and give the branch that this step cut, if any. */
  #aim() {
    const { step, probe, standing } = this.explorer.state;
    const { layout, uncut, abridged } = this.#layouts;
    const cut = uncut?.spots.get(step.node);
    const probed = this.#probing && probe && spotFor(layout, standing, probe.path.at(-1) ?? standing.root);
    if (abridged) this.camera.frame(layout, this.#tooDeep ? this.#openedSpot : null);
    else if (probed) this.camera.frame(layout, probed);
    else this.camera.frame(uncut ?? layout, cut ?? this.#current);
    return cut;
  }

  /** @param {State} state */
  #picture(state) {
    const cut = this.#aim();
    const { layout, uncut } = this.#layouts;
    const { shot, tall, seen, moved } = this.camera;
    const [root] = layout.spots.values();
    const focus = layout.spots.get(this.#walked ?? -1) ?? this.#current ?? root;
    const marks = marksOf(layout, state, this.#current);
    /** @type {Look} */
    const look = {
      index: state.index,
      distant: shot.k < DISTANT ? Math.min(2 * Math.round(DISTANT_TYPE / shot.k / 2), 30) : undefined,
      within: layout.spots.size > ALL_DRAWN ? seen : undefined,
      marks,
      titles: titlesOf(state),
      moved,
      focus: focus.id,
    };
    const content =
      shot.k < SKETCHED
        ? svg`${guard([layout, state.index], () => sketchTree(layout, state.index))}${sketchMarks(layout, marks)}
          <g class="wordless" role="none">${drawNodes(layout, [focus], look)}</g>`
        : svg`${uncut && cut ? drawGhost(uncut, cut, look) : nothing}${drawTree(layout, look)}`;
    return svg`<g class="shot" role="none" style="transform: translate(${shot.x}px, ${shot.y}px) scale(${shot.k}, ${tall})">${content}</g>
      ${shot.k < SKETCHED ? signposts(layout, this.camera) : nothing}`;
  }

  /** @param {boolean} glide */
  #paint(glide) {
    const { camera, surface } = this;
    const { state } = this.explorer;
    if (state.scene !== this.#drawn?.scene) return;
    const focused = surface.contains(document.activeElement);
    surface.classList.toggle("gliding", glide);
    render(keyed(state.scene, this.#picture(state)), surface);
    /** @type {SVGElement | null} */
    const reached = surface.querySelector("[tabindex='0']");
    if (focused) reached?.focus({ preventScroll: true });
    const { layout, abridged } = this.#layouts;
    const note = abridged ? this.#note() : nothing;
    const map = minimap(layout, state.index, camera, () => this.#paint(false));
    render(
      [welcome(state), crumbs(layout, this.#current ?? this.#openedSpot, camera), map, note],
      this.overlay,
    );
    render(this.#buttons(), this.controls);
  }

  /** A listener that makes a change and shows it. @param {() => unknown} change */
  #after(change) {
    return () => {
      change();
      this.#paint(true);
    };
  }

  #note() {
    const toTop = this.#tooDeep ? this.#after(() => this.#open(null)) : null;
    return abridgedNote(this.explorer, { toTop, showWhole: this.#after(() => this.#watch("fit")) });
  }

  #buttons() {
    const { camera } = this;
    const fit = camera.mode === "fit";
    return html`${camera.mode === "free" ? html`<button type="button" class="quiet" title="Follow the steps again" @click=${this.#after(() => this.#watch("follow"))}>Follow</button>` : nothing}
      <button type="button" class="quiet" title="Keep the whole tree in view" aria-pressed=${fit}
        @click=${this.#after(() => this.#watch(fit ? "follow" : "fit"))}>Fit</button>
      <button type="button" class="quiet" aria-label="Zoom out" @click=${this.#after(() => camera.zoomBy(1 / ZOOM_STEP))}>${icon("minus")}</button>
      <button type="button" class="quiet" aria-label="Zoom in" @click=${this.#after(() => camera.zoomBy(ZOOM_STEP))}>${icon("plus")}</button>`;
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
    const reach = Math.max(box.width / 2, 3 / shot.k);
    return [...spots.values()].find(
      (spot) => Math.abs(spot.x - x) <= reach && y >= spot.y && y <= spot.y + box.height,
    );
  }

  /** @param {Spot} spot */
  #toggle({ id, folded }) {
    const others = [...this.#folded].filter((other) => other !== id);
    this.#folded = new Set(folded ? others : [...others, id]);
    if (folded && this.#laid?.abridged) this.#open(id);
    this.#paint(true);
  }

  /** Other branches fold to make room, so the user's own view would be left on nothing. @param {number | null} id */
  #open(id) {
    this.#opened = id;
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
