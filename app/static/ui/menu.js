// A button that opens a popover. The browser supplies Escape, click-away and the return of focus.

import { html, render } from "lit-html";
import { icon } from "treestep/ui/icons";

const MARGIN = 8;

/** Hang the popover from its button, on the roomier side and inside the window. @param {HTMLElement} popover @param {HTMLElement} button */
function place(popover, button) {
  const { top, bottom, right } = button.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const below = clientHeight - bottom;
  const upward = below < Math.min(top, popover.scrollHeight + 2 * MARGIN);
  const left = Math.min(right, clientWidth - MARGIN) - popover.offsetWidth;
  Object.assign(popover.style, {
    left: `${Math.max(left, MARGIN)}px`,
    top: upward ? "auto" : `${bottom + 6}px`,
    bottom: upward ? `${clientHeight - top + 6}px` : "auto",
    maxHeight: `${(upward ? top : below) - 2 * MARGIN}px`,
  });
}

/** @param {HTMLElement} popover @param {KeyboardEvent} event */
function onArrowKey(popover, event) {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!move || !(event.target instanceof Element) || event.target.matches("input, select, textarea")) return;
  const items = [...popover.querySelectorAll(".menu-item")].filter((item) => item.checkVisibility());
  const from = items.indexOf(event.target);
  const item = items.at((from < 0 ? Math.min(move, 0) : from + move) % items.length);
  if (!(item instanceof HTMLElement)) return;
  item.focus();
  event.preventDefault();
}

/**
 * Add a menu to `host`. A click on a `.menu-item` inside closes it.
 * @param {HTMLElement} host
 * @param {{ name: string, quiet?: boolean, onOpen?: () => void }} options `name` is the popover's accessible name.
 */
export function createMenu(host, { name, quiet = false, onOpen }) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  const popover = Object.assign(document.createElement("div"), { className: "menu", popover: "auto" });
  button.className = quiet ? "menu-button quiet" : "menu-button";
  button.popoverTargetElement = popover;
  popover.role = "group";
  popover.ariaLabel = name;
  host.append(button, popover);

  const close = () => popover.hidePopover();
  popover.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return;
    onOpen?.();
    requestAnimationFrame(() => place(popover, button));
  });
  popover.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest(".menu-item")) close();
  });
  for (const element of [button, popover]) {
    element.addEventListener("keydown", (event) => {
      if (popover.matches(":popover-open")) onArrowKey(popover, /** @type {KeyboardEvent} */ (event));
    });
  }
  return {
    button,
    popover,
    close,
    /** @param {unknown} label What the button says. @param {unknown} content */
    draw(label, content) {
      render(html`<span class="clip">${label}</span>${icon("down")}`, button);
      render(content, popover);
    },
  };
}
