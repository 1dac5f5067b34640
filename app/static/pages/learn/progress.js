// Lessons keep their progress with Practice's, and one menu shows and clears both.

import { changes, mountProgress, resultOf } from "treestep/pages/progress";
import { find, findAll } from "treestep/ui/dom";

/**
 * Keep each lesson in a list up to date.
 * @param {(item: HTMLElement, finished: boolean) => void} show
 */
export function markFinished(show) {
  function update() {
    for (const item of findAll(document, "li[data-lesson]")) {
      const finished = resultOf("lesson", item.dataset.lesson ?? "") ?? false;
      item.classList.toggle("finished", finished);
      show(item, finished);
    }
  }
  mountProgress(find(document, ".learn-progress"));
  changes.addEventListener("change", update);
  // The browser's Back may bring the page back as it was.
  addEventListener("pageshow", update);
  update();
}
