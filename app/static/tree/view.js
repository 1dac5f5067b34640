// The tree that can be panned, zoomed, folded, pointed at and walked.

import { guard, html, keyed, nothing, render, svg } from "lit-html";
import { icon } from "treestep/icons";
import { branchOf, standingAt } from "treestep/standing";
import { Camera } from "treestep/tree/camera";
import { drawNodes, drawTree, sketchBoxes, sketchEdges, sketchTree } from "treestep/tree/drawing";
import { layOut, offspring, planStep } from "treestep/tree/layout";
import { marksOf, spotFor, titlesOf } from "treestep/tree/marks";
import { crumbs, minimap } from "treestep/tree/overview";
import { keyAt } from "treestep/tree/walk";

/** @import { Look } from "treestep/tree/drawing" */
/** @import { Layout, Spot } from "treestep/tree/layout" */

/** Below these scales a node says less, and then nothing. */
const DISTANT = 0.7;
const SKETCHED = 0.3;
/** Up to this many nodes, those out of view are drawn too, so that a screen reader finds them all. */
const ALL_DRAWN = 64;
const ZOOM_STEP = 1.35;

/** @implements {View} */
export class TreeView {
  /** @type {ReadonlySet<number>} */
  #folded = new Set();
  /** @type {State | null} */
  #drawn = null;
  /** @type {{ key: unknown[], layout: Layout } | null} */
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
    [this.surface, this.overlay] = /** @type {HTMLElement[]} */ ([...body.children]);
    this.camera = new Camera(this.surface, () => this.#paint(false));
    this.camera.size = { width: body.clientWidth, height: body.clientHeight };
    this.resized = new ResizeObserver(() => {
      if (!body.clientWidth) return;
      this.camera.size = { width: body.clientWidth, height: body.clientHeight };
      this.#paint(false);
    });
    this.resized.observe(body);
  }

  get #layout() {
    const { scene, index, standing } = this.explorer.state;
    const key = [standing, this.#folded, planStep(scene, index)];
    if (!this.#laid?.key.every((part, at) => part === key[at])) {
      this.#laid = { key, layout: layOut(scene, index, { standing, folded: this.#folded }) };
    }
    return this.#laid.layout;
  }

  get #current() {
    const { step, node, standing } = this.explorer.state;
    return step.kind === "summary" ? null : (spotFor(this.#layout, standing, node.id) ?? null);
  }

  /** @param {State} state */
  draw(state) {
    const before = this.#drawn;
    this.#drawn = state;
    const regrown = before?.scene !== state.scene;
    if (regrown) [this.#folded, this.camera.mode] = [new Set(), "follow"];
    if (regrown || before.index !== state.index) this.#arrive(state);
    this.#paint(!regrown);
  }

  /** A new step opens any fold that hides its node, and brings the node into view. @param {State} state */
  #arrive({ standing, node }) {
    const hiding = [...this.#folded].filter((id) => branchOf(standing, id).includes(node.id, 1));
    if (hiding.length) this.#folded = new Set([...this.#folded].filter((id) => !hiding.includes(id)));
    this.#walked = null;
    if (this.camera.mode !== "free") return;
    this.camera.moved = new Map();
    if (this.#current) this.camera.reveal(this.#layout, this.#current);
  }

  /** @param {boolean} glide */
  #paint(glide) {
    const { camera, surface } = this;
    const { state } = this.explorer;
    if (state.scene !== this.#drawn?.scene) return;
    const [layout, current] = [this.#layout, this.#current];
    const probed = state.probe && spotFor(layout, state.standing, state.probe.path.at(-1) ?? 0);
    camera.frame(layout, (current && probed) || current);
    const { x, y, k } = camera.shot;
    const walked = this.#walked === null ? null : layout.spots.get(this.#walked);
    /** @type {Look} */
    const look = {
      index: state.index,
      distant: k < DISTANT,
      within: layout.spots.size > ALL_DRAWN ? camera.seen : undefined,
      marks: marksOf(layout, state, current),
      titles: titlesOf(state),
      moved: camera.moved,
      focus: (walked ?? current)?.id ?? state.standing.root,
    };
    const content =
      k < SKETCHED ? this.#sketch(layout, look) : svg`${this.#cutAway(look)}${drawTree(layout, look)}`;
    const focused = surface.matches(":has(:focus-visible)");
    surface.classList.toggle("gliding", glide);
    render(
      keyed(
        state.scene,
        svg`<g class="shot" style="transform: translate(${x}px, ${y}px) scale(${k}, ${camera.tall})">${content}</g>`,
      ),
      surface,
    );
    if (focused)
      /** @type {SVGElement | null} */ (surface.querySelector("[tabindex='0']"))?.focus({
        preventScroll: true,
      });
    render(
      [crumbs(layout, current, camera), minimap(layout, state.index, camera, () => this.#paint(false))],
      this.overlay,
    );
    render(this.#buttons(), this.controls);
  }

  /** @param {Layout} layout @param {Look} look */
  #sketch(layout, look) {
    const marked = (/** @type {string} */ name) =>
      [...(look.marks?.[name] ?? [])].flatMap((id) => layout.spots.get(id) ?? []);
    const focus = [layout.spots.get(look.focus ?? 0) ?? []].flat();
    return svg`${guard([layout, look.index], () => sketchTree(layout, look.index))}
      <g class="sketch" aria-hidden="true">
        <path class="lines trail" d=${sketchEdges(layout, ["trail", "judged", "probed"].flatMap(marked))} />
        <path class="singled" d=${sketchBoxes(layout, ["current", "lit"].flatMap(marked))} />
      </g>
      <g class="wordless">${drawNodes(layout, focus, look)}</g>`;
  }

  /** At the step that prunes a branch, what it cut stays as a ghost. @param {Look} look */
  #cutAway(look) {
    const { scene, index, step, node } = this.explorer.state;
    if (step.kind !== "prune" || node.id === step.node || node.children.length) return nothing;
    const standing = standingAt(scene, index - 1);
    const before = layOut(scene, index - 1, { standing, folded: this.#folded });
    const top = before.spots.get(step.node);
    const spots = new Map(
      top &&
        offspring(top)
          .slice(1)
          .map((spot) => [spot.id, spot]),
    );
    const ghostly = { index, distant: look.distant, within: look.within };
    return keyed(
      index,
      svg`<g class="cut" aria-hidden="true">${drawTree({ ...before, spots }, ghostly)}</g>`,
    );
  }

  #buttons() {
    const { camera } = this;
    const after = (/** @type {() => unknown} */ change) => () => {
      change();
      this.#paint(true);
    };
    const fit = camera.mode === "fit";
    return html`${camera.mode === "free" ? html`<button type="button" class="quiet" title="Follow the steps again" @click=${after(() => Object.assign(camera, { mode: "follow" }))}>Follow</button>` : nothing}
      <button type="button" class="quiet" title="Keep the whole tree in view" aria-pressed=${fit}
        @click=${after(() => Object.assign(camera, { mode: fit ? "follow" : "fit" }))}>Fit</button>
      <button type="button" class="quiet" aria-label="Zoom out" @click=${after(() => camera.zoomBy(1 / ZOOM_STEP))}>${icon("minus")}</button>
      <button type="button" class="quiet" aria-label="Zoom in" @click=${after(() => camera.zoomBy(ZOOM_STEP))}>${icon("plus")}</button>`;
  }

  /** The node under an event. A sketch has no elements for its nodes, so there the nearest is taken. @param {Event} event */
  #spotOf(event) {
    const { spots, box } = this.#layout;
    const element = /** @type {Element} */ (event.target).closest("[data-node]");
    if (element) return spots.get(Number(element.getAttribute("data-node")));
    const { shot, tall } = this.camera;
    if (shot.k >= SKETCHED || !(event instanceof MouseEvent)) return undefined;
    const { left, top } = this.surface.getBoundingClientRect();
    const [x, y] = [(event.clientX - left - shot.x) / shot.k, (event.clientY - top - shot.y) / tall];
    const reach = Math.max(box.width / 2, 3 / shot.k);
    return [...spots.values()].find(
      (spot) => Math.abs(spot.x - x) <= reach && y >= spot.y && y <= spot.y + box.height,
    );
  }

  /** @param {Spot} spot */
  #toggle({ id, folded }) {
    const others = [...this.#folded].filter((other) => other !== id);
    this.#folded = new Set(folded ? others : [...others, id]);
    this.#paint(true);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const spot = this.#spotOf(event);
    if (!spot) return;
    if (/** @type {Element} */ (event.target).closest(".fold")) this.#toggle(spot);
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
