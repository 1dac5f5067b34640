// Typesetting and laying out formulas is the dearest part of a step, so little of it is left for the step's
// own frame. The neighbouring steps' sheets are laid out beforehand, unseen, and lines below the panel's
// edge are let in afterwards. Each such chore is a task of its own, so that a key press never waits long.

import { render } from "lit-html";
import { formula } from "treestep/ui/maths";
import { watchSize } from "treestep/ui/size";

/** About the least room that a block takes. */
const [COLUMN_WIDTH, BLOCK_HEIGHT] = [400, 90];
const CHORE_MS = 16;

/** @param {HTMLElement} line */
function fill(line) {
  line.append(formula(line.dataset.tex ?? ""));
  // The copy for screen readers is never seen, so it waits longest.
  line.querySelector(".katex-mathml")?.classList.add("later");
}

/** The answer's lines come first. @param {HTMLElement} sheet @returns {HTMLElement[][]} */
const emptyLines = (sheet) =>
  [".key", ".block:not(.key)"].map((block) => [
    .../** @type {NodeListOf<HTMLElement>} */ (sheet.querySelectorAll(`${block} .line:empty`)),
  ]);

/**
 * @param {HTMLElement} body
 * @param {(working: Working) => unknown} outline A template whose lines are empty, with their TeX in `data-tex`.
 */
export function createSheets(body, outline) {
  /** @type {Map<Working, HTMLElement>} */
  const sheets = new Map();
  /** @type {Working | null} */
  let shown = null;
  /** @type {Working[]} */
  let neighbours = [];
  let timer = 0;
  const watched = watchSize(body, () => {});

  /** @param {Working} working */
  function create(working) {
    const sheet = body.appendChild(
      Object.assign(document.createElement("div"), { className: "working-sheet" }),
    );
    render(outline(working), sheet);
    const { width, height } = watched.size;
    const inView = Math.ceil((Math.max(Math.floor(width / COLUMN_WIDTH), 1) * height) / BLOCK_HEIGHT);
    const [answer, others] = emptyLines(sheet);
    [...answer, ...others].slice(0, Math.max(inView, answer.length)).forEach(fill);
    sheets.set(working, sheet);
    return sheet;
  }

  /** @param {(Working | null)[]} kept */
  function keepOnly(kept) {
    for (const [working, sheet] of sheets) {
      if (kept.includes(working)) continue;
      sheet.remove();
      sheets.delete(working);
    }
  }

  function doChore() {
    keepOnly([shown, ...neighbours]);
    const sheet = shown && sheets.get(shown);
    if (!sheet) return;
    const coming = neighbours.find((working) => !sheets.has(working));
    const [line] = emptyLines(sheet).flat();
    const waiting = sheet.querySelector(".later");
    const changed = coming ? create(coming) : sheet;
    if (!coming && line) fill(line);
    else if (!coming) waiting?.classList.remove("later");
    // Asking where it is makes the browser lay it out now, and not in the next step's frame.
    changed.firstElementChild?.getBoundingClientRect();
    if (coming || line || waiting) timer = setTimeout(doChore, CHORE_MS);
  }

  return {
    /** Gives the sheet, unless it was on show already. @param {Working} working */
    show(working) {
      if (working === shown) return null;
      if (shown) sheets.get(shown)?.classList.remove("shown");
      // Removing a sheet takes time too, but a long drag must not pile them up.
      keepOnly([working, shown, ...neighbours]);
      const sheet = sheets.get(working) ?? create(working);
      sheet.classList.add("shown");
      shown = working;
      clearTimeout(timer);
      timer = setTimeout(doChore, 5 * CHORE_MS);
      return sheet;
    },
    /** @param {Working[]} workings Those that may be shown next. */
    expect(workings) {
      neighbours = workings;
      clearTimeout(timer);
      timer = setTimeout(doChore);
    },
    clear() {
      [shown, neighbours] = [null, []];
      keepOnly([]);
    },
    end() {
      clearTimeout(timer);
      watched.stop();
    },
  };
}
