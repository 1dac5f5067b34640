// Measuring the element that a chart is drawn in.

/**
 * An element's size, kept up to date, so that drawing never has to ask for a layout.
 * @param {HTMLElement} element
 * @param {() => void} onChange
 */
export function watchSize(element, onChange) {
  const watched = {
    size: { width: element.clientWidth, height: element.clientHeight },
    stop: () => observer.disconnect(),
  };
  const observer = new ResizeObserver(() => {
    const [width, height] = [element.clientWidth, element.clientHeight];
    if (!width || (width === watched.size.width && height === watched.size.height)) return;
    watched.size = { width, height };
    onChange();
  });
  observer.observe(element);
  return watched;
}

/**
 * @param {Element} element
 * @param {MouseEvent} event
 * @returns {[number, number]}
 */
export function pixelIn(element, { clientX, clientY }) {
  const { left, top } = element.getBoundingClientRect();
  return [clientX - left, clientY - top];
}
