// Rendering the formulas takes most of a step's time, so most of it is done before or after the step's frame.
// The neighbouring steps' pages are rendered ahead, hidden, and lines below the panel's edge are rendered
// afterwards. Each piece is a separate task, so that a key press never waits long. While a key is held down there is
// no time between the steps, so they show their headings alone, and the step at which it stops gets its formulas.

import { render } from "lit-html";
import { div, findAll } from "treestep/ui/dom";
import { isKeyHeld, REPEAT_MS } from "treestep/ui/held-key";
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
 * @param {(page: HTMLElement) => void} onShown Called when a page is on show with its first formulas.
 */
export function createPages(body, outline, onShown) {
  /** @type {Map<Working, HTMLElement>} */
  const pages = new Map();
  /** @type {Working | null} */
  let shown = null;
  /** @type {Working[]} */
  let neighbours = [];
  let timer = 0;
  /** Whether the page on show still waits for its formulas. */
  let hurried = false;
  const watched = watchSize(body, () => {});

  /** @param {Working} working */
  function create(working) {
    const page = body.appendChild(div("working-sheet"));
    render(outline(working), page);
    pages.set(working, page);
    return page;
  }

  /** Render the lines that are in view, unless that has been done. @param {HTMLElement} page */
  function fillInView(page) {
    if (page.querySelector(".line:not(:empty)")) return page;
    const { width, height } = watched.size;
    const inView = Math.ceil((Math.max(Math.floor(width / COLUMN_WIDTH), 1) * height) / BLOCK_HEIGHT);
    const [answer, others] = emptyLines(page);
    [...answer, ...others].slice(0, Math.max(inView, answer.length)).forEach(fill);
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
    const changed = coming ? fillInView(create(coming)) : page;
    if (!coming && line) fill(line);
    else if (!coming) waiting?.classList.remove("later");
    // Force the layout now, so that it does not happen in the next step's frame.
    changed.firstElementChild?.getBoundingClientRect();
    if (coming || line || waiting) timer = setTimeout(renderNextPiece, PAUSE_MS);
  }

  /** @param {HTMLElement} page */
  function complete(page) {
    onShown(fillInView(page));
    hurried = false;
    timer = setTimeout(renderNextPiece, 5 * PAUSE_MS);
  }

  return {
    /** @param {Working} working */
    show(working) {
      if (working === shown) return;
      if (shown) pages.get(shown)?.classList.remove("shown");
      // Removing a page takes time too, but they must not pile up during a long drag.
      keepOnly([working, shown, ...neighbours]);
      const page = pages.get(working) ?? create(working);
      page.classList.add("shown");
      shown = working;
      clearTimeout(timer);
      hurried = isKeyHeld();
      if (hurried) timer = setTimeout(complete, REPEAT_MS, page);
      else complete(page);
    },
    /** @param {Working[]} workings Those that may be shown next. */
    expect(workings) {
      neighbours = workings;
      if (hurried) return;
      clearTimeout(timer);
      timer = setTimeout(renderNextPiece);
    },
    clear() {
      [shown, neighbours] = [null, []];
      keepOnly([]);
    },
  };
}
