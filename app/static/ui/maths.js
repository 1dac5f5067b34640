// TeX to elements. Typesetting is the slow part of a step, so each formula is set once and then cloned.

import katex from "katex";
import { guard, html } from "lit-html";

const KEPT = 600;

/** @type {Map<string, HTMLElement>} */
const typeset = new Map();

/** @param {string} tex */
function original(tex) {
  let element = typeset.get(tex);
  if (!element) {
    element = document.createElement("span");
    katex.render(tex, element, { displayMode: true, fleqn: true, throwOnError: false, strict: "ignore" });
    if (typeset.size >= KEPT) typeset.delete(typeset.keys().next().value ?? "");
    typeset.set(tex, element);
  }
  return element;
}

/** A displayed formula, set flush left. @param {string} tex */
export const formula = (tex) => original(tex).cloneNode(true);

/** The same, for a lit-html template. @param {string} tex */
export const maths = (tex) => html`${guard([tex], () => formula(tex))}`;

/** @type {string[]} */
let waiting = [];

function typesetNext() {
  original(waiting.shift() ?? "");
  if (waiting.length) setTimeout(typesetNext);
}

/** Typeset formulas that will soon be shown, one a task, so that a key press never waits. @param {string[]} formulas */
export function prepareMaths(formulas) {
  const idle = waiting.length === 0;
  waiting = [...waiting, ...formulas.filter((tex) => !typeset.has(tex))].slice(-KEPT / 4);
  if (idle && waiting.length) setTimeout(typesetNext);
}
