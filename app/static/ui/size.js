// Measuring the element that a chart is drawn in.

/**
 * An element's size, kept up to date, so that drawing never has to ask for a layout.
 * @param {HTMLElement} element
 * @param {() => void} onChange
 */
export function watchSize(element, onChange) {
  const watched = { size: { width: element.clientWidth, height: element.clientHeight } };
  new ResizeObserver(() => {
    const [width, height] = [element.clientWidth, element.clientHeight];
    if (!width || (width === watched.size.width && height === watched.size.height)) return;
    watched.size = { width, height };
    onChange();
  }).observe(element);
  return watched;
}

/** How many times larger than its own pixels an element is drawn: 1, except while presenting. @param {Element} element */
export const magnification = (element) =>
  Number(getComputedStyle(element).getPropertyValue("--magnification")) || 1;

/**
 * @param {Element} element
 * @param {MouseEvent} event
 * @returns {[number, number]}
 */
export function pixelIn(element, { clientX, clientY }) {
  const { left, top } = element.getBoundingClientRect();
  const times = magnification(element);
  return [(clientX - left) / times, (clientY - top) / times];
}
