// What the server's HTML leaves to the browser: formulas, line breaks, class markers, and keyboard access to wide things.

import katex from "katex";
import { render } from "lit-html";
import { swatch } from "treestep/core/palette";
import { findAll } from "treestep/ui/dom";

/** Whatever is too wide for the screen scrolls, so the keyboard has to reach it. */
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});

/** A line must not break inside "6 Pass" or "x ≤ 6". */
const NO_BREAK = /(?<=\d)\s+(?=[A-Z]|bits?\b)|\s(?=≤)|(?<=≤)\s/g;

/** @param {ParentNode} parent */
function insertNoBreakSpaces(parent) {
  const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT);
  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    if (text.parentElement?.closest("script, .excerpt, [data-tex]")) continue;
    text.nodeValue = text.nodeValue?.replace(NO_BREAK, "\u00a0") ?? "";
  }
}

/** @param {ParentNode} parent */
export function finishProse(parent) {
  insertNoBreakSpaces(parent);
  for (const element of findAll(parent, "[data-tex]")) {
    const displayMode = element.dataset.tex === "display";
    katex.render(element.textContent, element, { displayMode, fleqn: true, strict: "ignore" });
  }
  for (const cell of findAll(parent, "[data-class]")) {
    render(swatch(Number(cell.dataset.class)), cell, { renderBefore: cell.firstChild });
  }
  for (const wide of findAll(parent, "[data-tex=display], .excerpt, .grid")) widths.observe(wide);
}
