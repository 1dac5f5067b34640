// Pan and zoom. The camera follows the step until the user takes it.

import { select, zoom, zoomIdentity } from "d3";
import { boundsOf } from "treestep/drawing/tree/layout";
import { closest, SKETCHED, scaleDown, scaleToFit, ZOOM } from "treestep/drawing/tree/scales";
import { centred, holds, seenBy, whole } from "treestep/panels/tree/framing";

/** @import { Shot } from "treestep/panels/tree/framing" */
/** @import { Bounds, Layout, Spot } from "treestep/drawing/tree/layout" */
/** @import { Size } from "treestep/drawing/tree/scales" */

/** In a page that scrolls, or in a frame, the wheel is the page's unless Ctrl is held. @param {MouseEvent} event */
const isOurs = (event) =>
  event.type === "wheel"
    ? event.ctrlKey || (window === top && document.documentElement.scrollHeight <= innerHeight)
    : !event.button;

export class Camera {
  /** @type {"follow" | "fit" | "free"} */
  mode = "follow";
  /** @type {Shot} */
  shot = { x: 0, y: 0, k: 1 };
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
      .filter(isOurs)
      .clickDistance(4)
      .extent(() => [
        [0, 0],
        [this.size.width, this.size.height],
      ])
      .on("zoom", ({ transform, sourceEvent }) => {
        if (!sourceEvent || transform === this.shot) return;
        this.mode = "free";
        this.#take(transform);
        onGesture();
      });
    this.#surface.call(this.#zoom).on("dblclick.zoom", null);
  }

  /** A very wide tree would shrink to a line, so its height shrinks no further than this. */
  get #flattest() {
    return Math.min(SKETCHED, scaleDown(this.#bounds, this.size));
  }

  /** The vertical scale, which is `shot.k` except far out. */
  get tall() {
    return Math.max(this.shot.k, this.#flattest);
  }

  /** @returns {Bounds} */
  get seen() {
    const { top, bottom } = seenBy({ ...this.shot, k: this.tall }, this.size);
    return { ...seenBy(this.shot, this.size), top, bottom };
  }

  /** @param {Shot} shot */
  #take({ x, y, k }) {
    const level = k < this.#flattest ? centred(this.#bounds, this.size, this.#flattest).y : y;
    this.shot = zoomIdentity.translate(x, level).scale(k);
    // d3 starts its next gesture from this property; setting it raises no event.
    this.#surface.property("__zoom", this.shot);
  }

  /** @param {Layout} layout */
  frame({ bounds, view, box }) {
    this.#bounds = bounds;
    this.#zoom.scaleExtent([Math.min(scaleToFit(bounds, this.size), 1) * 0.7, ZOOM.most]);
    if (this.mode !== "free") this.#take(whole(view, this.size, closest(this.size, box)));
  }

  /** @param {Layout} layout @param {Spot} spot */
  sees({ box }, spot) {
    return holds(this.seen, boundsOf([spot], box));
  }

  /** Pan, at the user's scale, if a node is out of sight. @param {Layout} layout @param {Spot} spot */
  reveal(layout, spot) {
    if (!this.sees(layout, spot)) this.lookAt(boundsOf([spot], layout.box));
  }

  /** @param {Bounds} bounds */
  lookAt(bounds, k = this.shot.k) {
    this.mode = "free";
    this.#take(centred(bounds, this.size, k));
  }

  /** @param {number} factor */
  zoomBy(factor) {
    const [least, most] = this.#zoom.scaleExtent();
    this.lookAt(this.seen, Math.min(Math.max(this.shot.k * factor, least), most));
  }
}
