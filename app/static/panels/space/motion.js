// The region of the last step closing in on this one's, so that the eye can follow it.
import { rectangles } from "treestep/panels/space/projection";

const DURATION = 380;

/** @param {HTMLElement} stage */
export function createMotion(stage) {
  const ghost = stage.appendChild(Object.assign(document.createElement("div"), { className: "space-ghost" }));
  const still = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {{ sheet: Sheet, node: number } | null} */
  let last = null;
  /** @param {Sheet} sheet @param {number} node */
  return (sheet, node) => {
    const before = last;
    last = { sheet, node };
    if (still.matches || before?.sheet !== sheet || before.node === node) return;
    const [from, to] = [before.node, node].map((id) =>
      around(rectangles(sheet.frame, sheet.projection.boxes[id])),
    );
    if (!from || !to || JSON.stringify(from) === JSON.stringify(to)) return;
    for (const animation of ghost.getAnimations()) animation.cancel();
    const frames = [
      { ...from, opacity: 0.1, easing: "ease-out" },
      { ...to, opacity: 0.22, offset: 0.65 },
      { ...to, opacity: 0 },
    ];
    ghost.animate(frames, DURATION);
  };
}

/** @param {Rect[]} rects */
function around(rects) {
  if (!rects.length) return null;
  const [left, top] = [
    Math.min(...rects.map((rect) => rect.left)),
    Math.min(...rects.map((rect) => rect.top)),
  ];
  const right = Math.max(...rects.map((rect) => rect.left + rect.width));
  const bottom = Math.max(...rects.map((rect) => rect.top + rect.height));
  // A transform of a square of 100 pixels moves without costing the page a frame.
  return { transform: `translate(${left}px, ${top}px) scale(${right - left}%, ${bottom - top}%)` };
}
