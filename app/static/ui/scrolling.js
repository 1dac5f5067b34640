// Scrolling inside a panel. `scrollIntoView` would scroll the page around an embedded explorer too.

import { magnification } from "treestep/ui/size";

/** Room for a table's sticky heading. */
const HEADING = 28;

/**
 * Scroll from the top just far enough to show the rows from `first` to `last`, or as many as fit.
 * The result does not depend on where the panel was, so a step always looks the same.
 * @param {HTMLElement} panel @param {Element | null | undefined} first @param {Element | null} [last]
 */
export function scrollTo(panel, first, last = first) {
  const times = magnification(panel);
  const origin = panel.getBoundingClientRect().top - panel.scrollTop * times;
  const top = ((first?.getBoundingClientRect().top ?? origin) - origin) / times;
  const bottom = ((last?.getBoundingClientRect().bottom ?? origin) - origin) / times;
  panel.scrollTop = Math.min(bottom + 4 - panel.clientHeight, top - HEADING);
}

/** Whether all of an element is in a panel's view. @param {HTMLElement} panel @param {Element} element */
export function inView(panel, element) {
  const [outer, inner] = [panel.getBoundingClientRect(), element.getBoundingClientRect()];
  return inner.top >= outer.top + HEADING - 4 && inner.bottom <= outer.bottom;
}
