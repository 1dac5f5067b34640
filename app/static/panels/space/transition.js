// Animates a rectangle from the previous step's region to this one's, so that the eye can follow.

import { rectangles } from "treestep/panels/space/projection";
import { div } from "treestep/ui/dom";

const DURATION = 380;

/** @param {HTMLElement} container */
export function createTransition(container) {
  const element = container.appendChild(div("space-transition"));
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {{ plotted: Plotted, node: number } | null} */
  let last = null;
  /** @param {Plotted} plotted @param {number} node */
  return (plotted, node) => {
    const before = last;
    last = { plotted, node };
    if (reducedMotion.matches || before?.plotted !== plotted || before.node === node) return;
    const [from, to] = [before.node, node].map((id) =>
      coveringTransform(rectangles(plotted.area, plotted.projection.regions[id])),
    );
    if (!from || !to || JSON.stringify(from) === JSON.stringify(to)) return;
    for (const animation of element.getAnimations()) animation.cancel();
    const frames = [
      { ...from, opacity: 0.1, easing: "ease-out" },
      { ...to, opacity: 0.22, offset: 0.65 },
      { ...to, opacity: 0 },
    ];
    element.animate(frames, DURATION);
  };
}

/** @param {Rect[]} rects */
function coveringTransform(rects) {
  if (!rects.length) return null;
  const left = Math.min(...rects.map((rect) => rect.left));
  const top = Math.min(...rects.map((rect) => rect.top));
  const right = Math.max(...rects.map((rect) => rect.left + rect.width));
  const bottom = Math.max(...rects.map((rect) => rect.top + rect.height));
  // The element is 100 px square. Animating its transform needs no layout.
  return { transform: `translate(${left}px, ${top}px) scale(${right - left}%, ${bottom - top}%)` };
}
