// What the server's HTML leaves to the browser: formulas, line breaks, class markers, and keyboard access to wide things.

import katex from "katex";
import { render } from "lit-html";
import { swatch } from "treestep/core/palette";

/** @param {ParentNode} parent @param {string} selector */
export const within = (parent, selector) => [
  .../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector)),
];

/** Whatever is too wide for the screen scrolls, so the keyboard has to reach it. */
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});

/** A line must not break inside "6 Pass" or "x ≤ 6". */
const BOUND = /(?<=\d)\s+(?=[A-Z]|bits?\b)|\s(?=≤)|(?<=≤)\s/g;

/** @param {ParentNode} parent */
function bindWords(parent) {
  const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT);
  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    if (text.parentElement?.closest("script, .excerpt, [data-tex]")) continue;
    text.nodeValue = text.nodeValue?.replace(BOUND, "\u00a0") ?? "";
  }
}

/** @param {ParentNode} parent */
export function finishProse(parent) {
  bindWords(parent);
  for (const element of within(parent, "[data-tex]")) {
    const displayMode = element.dataset.tex === "display";
    katex.render(element.textContent, element, { displayMode, fleqn: true, strict: "ignore" });
  }
  for (const cell of within(parent, "[data-class]")) {
    render(swatch(Number(cell.dataset.class)), cell, { renderBefore: cell.firstChild });
  }
  for (const wide of within(parent, "[data-tex=display], .excerpt, .grid")) widths.observe(wide);
}
