// The dividers between cards and between the two rows. Moving one writes the new shares to the link.

import { html } from "lit-html";
import { FOLDED } from "treestep/explorer/sizes";
import { magnification } from "treestep/ui/size";

/** In pixels: the least that a card keeps, and how far an arrow key moves a divider. */
const LEAST = { width: 230, height: 130 };
const KEY_STEP = 24;

/**
 * A divider moves the boundary after `parts()[at]`. `key` names the view key that holds the shares.
 * @typedef {{ key: "heights" | "upper" | "lower", parts: () => HTMLElement[], at: number, label: string }} Divider
 */

/** @param {Divider} divider */
const lengthsOf = ({ key, parts }) =>
  parts().map((part) => (key === "heights" ? part.offsetHeight : part.offsetWidth));

/** @param {number[]} lengths */
function percentages(lengths) {
  const total = lengths.reduce((sum, length) => sum + length);
  return lengths.map((length) => Math.round((1000 * length) / total) / 10);
}

/** The link's value after a move by some pixels. @param {Divider} divider @param {number[]} lengths @param {number} by */
function moved({ key, at }, lengths, by) {
  const pair = lengths[at] + lengths[at + 1];
  const least = Math.min(key === "heights" ? LEAST.height : LEAST.width, pair / 2);
  if (key === "heights" && by > 0 && lengths[1] - by < least - KEY_STEP / 2) return FOLDED;
  const first = Math.min(Math.max(lengths[at] + by, least), pair - least);
  return percentages(lengths.toSpliced(at, 2, first, pair - first)).join();
}

/** @param {Divider} divider @param {number} share The percentage before it. @param {Actions} act */
export function dividerTemplate(divider, share, act) {
  const { key, label } = divider;
  const across = key === "heights";
  const orientation = across ? "horizontal" : "vertical";
  const set = (/** @type {string} */ shares) => act.changeView({ [key]: shares });

  /** @param {PointerEvent} down */
  function drag(down) {
    if (down.button) return;
    const handle = /** @type {HTMLElement} */ (down.currentTarget);
    const [lengths, times] = [lengthsOf(divider), magnification(handle)];
    const ended = new AbortController();
    const { signal } = ended;
    /** @param {PointerEvent} move */
    function follow(move) {
      const by = across ? move.clientY - down.clientY : move.clientX - down.clientX;
      if (by) set(moved(divider, lengths, by / times));
    }
    handle.setPointerCapture(down.pointerId);
    handle.addEventListener("pointermove", follow, { signal });
    handle.addEventListener("lostpointercapture", () => ended.abort(), { signal });
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const [less, more] = across ? ["ArrowUp", "ArrowDown"] : ["ArrowLeft", "ArrowRight"];
    const by = { [less]: -KEY_STEP, [more]: KEY_STEP }[event.key];
    if (event.altKey || (!by && event.key !== "Enter")) return;
    event.preventDefault();
    set(by ? moved(divider, lengthsOf(divider), by) : "");
  }

  // After a drag the arrow keys go on stepping, so the mouse does not give a divider the focus.
  return html`<div class="divider" role="separator" tabindex="0" aria-label=${label}
    aria-orientation=${orientation} aria-valuenow=${Math.round(share)}
    title="Drag to resize. Double-click to reset." @mousedown=${(/** @type {Event} */ event) => event.preventDefault()}
    @pointerdown=${drag} @keydown=${onKey} @dblclick=${() => set("")}></div>`;
}
