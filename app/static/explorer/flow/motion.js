// Plays a list of trips over the tree, frame by frame.

import { createDots } from "treestep/explorer/flow/dots";

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * With `onTime` the rows stay in bins until they are stopped. Without it they vanish at the end.
 * @param {Element} tree The tree's `<svg>`. @param {State} state @param {import("treestep/explorer/flow/trips").Trip[]} trips
 * @param {(time: number) => void} [onTime]
 */
export function playTrips(tree, state, trips, onTime) {
  const duration = Math.max(0, ...trips.map(({ end }) => end));
  let start = prefersStill() ? -Infinity : performance.now();
  /** @type {ReturnType<typeof createDots> | null} */
  let dots = null;
  let [frame, moved] = [0, true];

  function draw() {
    frame = 0;
    const time = Math.min(performance.now() - start, duration);
    if (time === duration && !onTime) return stop();
    if (moved) {
      dots?.layer.remove();
      const marks = tree.querySelector(".marks");
      dots = marks && createDots(marks, state, trips, Boolean(onTime));
      moved = false;
    }
    dots?.draw(time);
    onTime?.(time);
    if (time < duration) drawSoon();
  }

  function drawSoon() {
    frame ||= requestAnimationFrame(draw);
  }

  // The nodes move when the card is resized or a branch is folded, and come and go as the tree is panned.
  const watcher = new MutationObserver((changes) => {
    if (changes.every(({ target }) => /** @type {Element} */ (target).closest(".marks"))) return;
    moved = true;
    drawSoon();
  });
  watcher.observe(tree, { subtree: true, childList: true, attributeFilter: ["data-box"] });

  function stop() {
    cancelAnimationFrame(frame);
    watcher.disconnect();
    dots?.layer.remove();
  }

  drawSoon();
  return {
    stop,
    finish() {
      start = -Infinity;
    },
  };
}
