// A double click on a button counts once where its second click would do something else: the button has turned
// into its opposite, or has left and uncovered another control. A button with `data-once` never repeats.

/** @param {Element} button */
const nameOf = (button) => `${button.ariaLabel} ${button.textContent}`;

export function guardDoubleClicks() {
  /** The button that a run of clicks began on. @type {{ button: Element, name: string } | null} */
  let first = null;

  /** @param {MouseEvent} event */
  function onClick(event) {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail === 1) first = button && { button, name: nameOf(button) };
    if (event.detail < 2 || !first) return;
    // Next turns into Reveal and back, and is meant to be clicked quickly.
    if (button === first.button && button.matches(".player > *")) return;
    if (button === first.button && nameOf(button) === first.name && !button.matches("[data-once]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("click", onClick, { capture: true });
  addEventListener("dblclick", onClick, { capture: true });
}
