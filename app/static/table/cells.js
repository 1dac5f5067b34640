// A grid of text boxes that the keyboard moves through as in a spreadsheet.

import { html } from "lit-html";
import { icon } from "treestep/icons";

/** Enter and the up and down arrows keep to the column. @param {KeyboardEvent} event */
function walk(event) {
  const move = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  const cell =
    event.target instanceof HTMLInputElement && !event.isComposing && event.target.closest("td, th");
  if (!move || !(cell instanceof HTMLTableCellElement)) return;
  const { rowIndex } = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  const next = cell.closest("table")?.rows[rowIndex + move]?.cells[cell.cellIndex].querySelector("input");
  next?.focus();
  next?.select();
  if (next) event.preventDefault();
}

/** @param {string} label @param {string} text @param {(input: HTMLInputElement) => void} onChange */
export const cellBox = (label, text, onChange) =>
  html`<input aria-label=${label} dir="auto" autocomplete="off" autocapitalize="off" spellcheck="false" size="1"
    .value=${text} @change=${(/** @type {any} */ event) => onChange(event.target)} />`;

/**
 * @param {{
 *   names: string[], rows: string[][], start?: number, heading: (name: string, column: number) => unknown,
 *   change: (row: number, column: number, input: HTMLInputElement) => void, remove: (row: number) => void,
 * }} grid Rows are counted from the table's first, which is `start` above the first on show.
 */
export function cellGrid({ names, rows, start = 0, heading, change, remove }) {
  return html`<div class="sheet cells">
    <table @keydown=${walk}>
      <thead>
        <tr><td></td>${names.map((name, column) => html`<th scope="col">${heading(name, column)}<div class="name-width" aria-hidden="true">${name}</div></th>`)}<td></td></tr>
      </thead>
      <tbody>
        ${rows.map((cells, at) => {
          const row = start + at;
          return html`<tr>
            <th scope="row">${row + 1}</th>
            ${cells.map((text, column) => html`<td>${cellBox(`${names[column]}, row ${row + 1}`, text, (input) => change(row, column, input))}</td>`)}
            <td><button type="button" class="quiet" aria-label="Delete row ${row + 1}" @click=${() => remove(row)}>${icon("close")}</button></td>
          </tr>`;
        })}
      </tbody>
    </table>
  </div>`;
}

/** @param {HTMLElement} host */
export function focusLastRow(host) {
  /** @type {HTMLElement | null} */ (host.querySelector("tbody tr:last-child input"))?.focus();
}
