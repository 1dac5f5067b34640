// A modal dialog with a title and a close button. It leaves the page when it closes.

import { html, render } from "lit-html";
import { div } from "treestep/ui/dom";
import { icon } from "treestep/ui/icons";

/**
 * Open a dialog. Draw into it with `draw`, as often as its content changes.
 * @param {HTMLElement} host Usually `explorer.root`, whose theme it takes.
 * @param {{ title: string, width?: string, onClose?: () => void }} options
 */
export function openDialog(host, { title, width, onClose }) {
  const element = host.appendChild(document.createElement("dialog"));
  const body = div("dialog-body");
  const close = () => element.close();
  element.ariaLabel = title;
  if (width) element.style.setProperty("--dialog-width", width);
  element.addEventListener("close", () => {
    element.remove();
    onClose?.();
  });
  render(
    html`<header>
        <h2>${title}</h2>
        <button type="button" class="quiet" aria-label="Close" @click=${close}>${icon("close")}</button>
      </header>
      ${body}`,
    element,
  );
  // Closing the menu first hands the focus to its button, to which the dialog can then return it.
  /** @type {HTMLElement | null} */ (document.querySelector(":popover-open"))?.hidePopover();
  element.showModal();
  return { element, body, close, draw: (/** @type {unknown} */ content) => void render(content, body) };
}
