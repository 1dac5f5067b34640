// A text to copy, with its button.

import { html, keyed, live } from "lit-html";
import { find } from "treestep/ui/dom";

/**
 * `navigator.clipboard` is missing on plain http, as in a classroom's network. The older command works everywhere.
 * @param {Element} field What `copyField` drew.
 */
export function copyFrom(field) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  /** @type {HTMLTextAreaElement} */ (field.querySelector("textarea")).select();
  const copied = document.execCommand("copy");
  if (copied) focused.focus();
  find(field, "output").textContent = copied ? "Copied" : "Selected: press Ctrl+C or ⌘C";
}

/** @param {string} name @param {string} text */
export function copyField(name, text, rows = 3) {
  const copy = (/** @type {{ currentTarget: HTMLElement }} */ { currentTarget }) =>
    copyFrom(/** @type {Element} */ (currentTarget.parentElement));
  return html`<div class="copy-field">
    <span aria-hidden="true">${name}</span>
    ${keyed(text, html`<output></output>`)}
    <textarea readonly aria-label=${name} rows=${rows} spellcheck="false" .value=${live(text)}></textarea>
    <button type="button" aria-label="Copy: ${name}" @click=${copy}>Copy</button>
  </div>`;
}
