// Pan and zoom. The camera follows the current step until the user pans or zooms.

import { select, zoom, zoomIdentity } from "d3";
import * as viewport from "treestep/drawing/tree/viewport";

/** @import { Transform } from "treestep/drawing/tree/viewport" */
/** @import { Bounds, Layout, Vertex } from "treestep/drawing/tree/layout" */

/** In a page that scrolls, or in an iframe, the wheel zooms only while Ctrl is held. @param {MouseEvent} event */
const isGesture = (event) =>
  event.type === "wheel"
    ? event.ctrlKey || (window === top && document.documentElement.scrollHeight <= innerHeight)
    : !event.button;

export class Camera {
  /** @type {"follow" | "fit" | "free"} */
  mode = "follow";
  /** @type {Transform} */
  transform = { x: 0, y: 0, k: 1 };
  /** @type {Size} */
  size = { width: 0, height: 0 };
  /** @type {Bounds} */
  #bounds = { left: 0, top: 0, right: 1, bottom: 1 };
  #zoom = zoom();
  #surface;

  /** @param {Element} surface @param {() => void} onGesture */
  constructor(surface, onGesture) {
    this.#surface = select(surface);
    this.#zoom
      .filter(isGesture)
      .clickDistance(4)
      .extent(() => [
        [0, 0],
        [this.size.width, this.size.height],
      ])
      .on("zoom", ({ transform, sourceEvent }) => {
        if (!sourceEvent || transform === this.transform) return;
        this.mode = "free";
        this.#apply(transform);
        onGesture();
      });
    this.#surface.call(this.#zoom).on("dblclick.zoom", null);
  }

  /** A very wide tree would shrink to a line, so its height shrinks no further than this. */
  get #minScaleY() {
    return Math.min(viewport.SKETCH_SCALE, viewport.scaleToHeight(this.#bounds, this.size));
  }

  /** The vertical scale. It equals `transform.k` unless the view is zoomed far out. */
  get scaleY() {
    return Math.max(this.transform.k, this.#minScaleY);
  }

  /** @returns {Bounds} */
  get visible() {
    const { top, bottom } = viewport.visibleBounds({ ...this.transform, k: this.scaleY }, this.size);
    return { ...viewport.visibleBounds(this.transform, this.size), top, bottom };
  }

  /** @param {Transform} transform */
  #apply({ x, y, k }) {
    const top = k < this.#minScaleY ? viewport.centred(this.#bounds, this.size, this.#minScaleY).y : y;
    this.transform = zoomIdentity.translate(x, top).scale(k);
    // d3 starts its next gesture from this property; setting it raises no event.
    this.#surface.property("__zoom", this.transform);
  }

  /** @param {Layout} layout */
  frame({ bounds, view }) {
    this.#bounds = bounds;
    this.#zoom.scaleExtent([Math.min(viewport.scaleToFit(bounds, this.size), 1) * 0.7, viewport.ZOOM.most]);
    if (this.mode !== "free")
      this.#apply(viewport.centred(view, this.size, viewport.scaleToFit(view, this.size)));
  }

  /** Pan, at the user's scale, if a node is out of sight. @param {Vertex} vertex */
  reveal({ bounds }) {
    if (!viewport.contains(this.visible, bounds)) this.lookAt(bounds);
  }

  /** @param {Bounds} bounds */
  lookAt(bounds, k = this.transform.k) {
    this.mode = "free";
    this.#apply(viewport.centred(bounds, this.size, k));
  }

  /** @param {number} factor */
  zoomBy(factor) {
    const [least, most] = this.#zoom.scaleExtent();
    this.lookAt(this.visible, Math.min(Math.max(this.transform.k * factor, least), most));
  }
}
