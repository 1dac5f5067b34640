// A lesson's page. Each section has at most one figure. Links in its text, called cues, move that figure.

import { embedBag } from "treestep/pages/learn/bag";
import { embedExplorer } from "treestep/pages/learn/embedded";
import { markFinished } from "treestep/pages/learn/progress";
import { finishProse } from "treestep/pages/learn/prose";
import { bindQuestions } from "treestep/pages/learn/questions";
import { find, findAll } from "treestep/ui/dom";

/**
 * Bring the picture into view. Where it is not beside the prose, it moves to just under the cue.
 * @param {HTMLElement} figure @param {HTMLElement} cue
 */
function bringTo(figure, cue) {
  const words = cue.closest("section > *");
  if (getComputedStyle(figure).position !== "sticky" && words?.nextElementSibling !== figure) {
    const top = cue.getBoundingClientRect().top;
    words?.after(figure);
    scrollBy(0, cue.getBoundingClientRect().top - top);
  }
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  figure.scrollIntoView({ block: "nearest", behavior: still ? "instant" : "smooth" });
}

/** @param {HTMLElement} figure */
function bindFigure(figure) {
  const section = /** @type {HTMLElement} */ (figure.closest("section"));
  /** @type {LessonFigure | Promise<LessonFigure | null> | undefined} */
  let view = figure.matches(".bag") ? embedBag(figure, section) : undefined;
  const start = () => (view ??= embedExplorer(figure, section));
  // An explorer is built a screen before it is reached.
  new IntersectionObserver((seen) => seen.some((entry) => entry.isIntersecting) && start(), {
    rootMargin: "100% 0px",
  }).observe(section);

  section.addEventListener("click", async (event) => {
    const cue = event.target instanceof Element && event.target.closest("a.cue");
    if (!(cue instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    bringTo(figure, cue);
    (await start())?.show(cue);
  });
}

const page = find(document, "main");
finishProse(page);
bindQuestions(page, page.dataset.lesson ?? "");
findAll(page, "figure").forEach(bindFigure);
markFinished((item, finished) => {
  find(item, "a").ariaDescription = finished ? "Finished" : null;
});
