// Rendering the formulas takes most of a step's time, so most of it is done before or after the step's frame.
// The neighbouring steps' pages are rendered ahead, hidden, and lines below the panel's edge are rendered
// afterwards. Each piece is a separate task, so that a key press never waits long.

import { render } from "lit-html";
import { div, findAll } from "treestep/ui/dom";
import { formula } from "treestep/ui/maths";
import { watchSize } from "treestep/ui/size";

/** About the least room that a block takes. */
const [COLUMN_WIDTH, BLOCK_HEIGHT] = [400, 90];
const PAUSE_MS = 16;

/** @param {HTMLElement} line */
function fill(line) {
  line.append(formula(line.dataset.tex ?? ""));
  // The MathML for screen readers is invisible, so it is laid out last.
  line.querySelector(".katex-mathml")?.classList.add("later");
}

/** The answer's lines come first. @param {HTMLElement} page @returns {HTMLElement[][]} */
const emptyLines = (page) =>
  [".key", ".block:not(.key)"].map((block) => findAll(page, `${block} .line:empty`));

/**
 * @param {HTMLElement} body
 * @param {(working: Working) => unknown} outline A template whose lines are empty, with their TeX in `data-tex`.
 */
export function createPages(body, outline) {
  /** @type {Map<Working, HTMLElement>} */
  const pages = new Map();
  /** @type {Working | null} */
  let shown = null;
  /** @type {Working[]} */
  let neighbours = [];
  let timer = 0;
  const watched = watchSize(body, () => {});

  /** @param {Working} working */
  function create(working) {
    const page = body.appendChild(div("working-sheet"));
    render(outline(working), page);
    const { width, height } = watched.size;
    const inView = Math.ceil((Math.max(Math.floor(width / COLUMN_WIDTH), 1) * height) / BLOCK_HEIGHT);
    const [answer, others] = emptyLines(page);
    [...answer, ...others].slice(0, Math.max(inView, answer.length)).forEach(fill);
    pages.set(working, page);
    return page;
  }

  /** @param {(Working | null)[]} kept */
  function keepOnly(kept) {
    for (const [working, page] of pages) {
      if (kept.includes(working)) continue;
      page.remove();
      pages.delete(working);
    }
  }

  function renderNextPiece() {
    keepOnly([shown, ...neighbours]);
    const page = shown && pages.get(shown);
    if (!page) return;
    const coming = neighbours.find((working) => !pages.has(working));
    const [line] = emptyLines(page).flat();
    const waiting = page.querySelector(".later");
    const changed = coming ? create(coming) : page;
    if (!coming && line) fill(line);
    else if (!coming) waiting?.classList.remove("later");
    // Force the layout now, so that it does not happen in the next step's frame.
    changed.firstElementChild?.getBoundingClientRect();
    if (coming || line || waiting) timer = setTimeout(renderNextPiece, PAUSE_MS);
  }

  return {
    /** Returns the page, or null if it was shown already. @param {Working} working */
    show(working) {
      if (working === shown) return null;
      if (shown) pages.get(shown)?.classList.remove("shown");
      // Removing a page takes time too, but they must not pile up during a long drag.
      keepOnly([working, shown, ...neighbours]);
      const page = pages.get(working) ?? create(working);
      page.classList.add("shown");
      shown = working;
      clearTimeout(timer);
      timer = setTimeout(renderNextPiece, 5 * PAUSE_MS);
      return page;
    },
    /** @param {Working[]} workings Those that may be shown next. */
    expect(workings) {
      neighbours = workings;
      clearTimeout(timer);
      timer = setTimeout(renderNextPiece);
    },
    clear() {
      [shown, neighbours] = [null, []];
      keepOnly([]);
    },
  };
}
