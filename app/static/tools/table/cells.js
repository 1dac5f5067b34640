// A grid of text boxes whose keys, undo and paste work as in a spreadsheet.

import { html } from "lit-html";
import { icon } from "treestep/ui/icons";

/** A cell of copied text, and what ends it. A spreadsheet quotes a cell that holds a tab or a line break. */
const COPIED_CELL = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n)/g;

/** What each box held before the typing that is not yet entered. @type {WeakMap<HTMLInputElement, string>} */
const beforeTyping = new WeakMap();

/** The rows of cells in text that a spreadsheet copied. @param {string} text */
export function parseBlock(text) {
  const lines = `${text.replace(/\r\n?/g, "\n").replace(/\n$/, "")}\n`;
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, plain, end] of lines.matchAll(COPIED_CELL)) {
    rows[rows.length - 1].push(plain ?? quoted.replaceAll('""', '"').replace(/[\t\n]/g, " "));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

/** @param {string[]} cells @param {string} separator */
export const quotedLine = (cells, separator) =>
  cells.map((text) => `"${text.replaceAll('"', '""')}"`).join(separator);

/** @param {KeyboardEvent} event @returns {"undo" | "redo" | undefined} */
export function historyKey({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  if (key.toLowerCase() === "z") return shiftKey ? "redo" : "undo";
  return key === "y" && ctrlKey ? "redo" : undefined;
}

/** Take back typing that is not yet entered. Gives whether there was any. @param {EventTarget | null} box */
function revert(box) {
  if (!(box instanceof HTMLInputElement)) return false;
  const [typed, before] = [box.value, beforeTyping.get(box) ?? box.value];
  beforeTyping.delete(box);
  box.value = before;
  return typed !== before;
}

/** Give a dialog's undo and redo keys to its table. The browser's own would undo typing in some other box. @param {HTMLElement} dialog @param {{ undo: () => unknown, redo: () => unknown }} history */
export function bindHistory(dialog, history) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const move = historyKey(event);
    if (!move) return;
    event.preventDefault();
    if (move === "redo" || !revert(event.target)) history[move]();
  }
  // On the document, which has the focus once the button that was pressed is gone.
  dialog.ownerDocument.addEventListener("keydown", onKey);
  dialog.addEventListener("close", () => dialog.ownerDocument.removeEventListener("keydown", onKey));
}

/** Enter and the up and down arrows keep to the column. @param {KeyboardEvent} event */
function moveInColumn(event) {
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

/**
 * @param {string} label @param {string} text @param {(input: HTMLInputElement) => void} onChange
 * @param {(block: string[][]) => void} [onBlock] Takes a paste of several cells.
 */
export function cellBox(label, text, onChange, onBlock) {
  /** @param {{ target: HTMLInputElement }} event */
  const type = ({ target }) => beforeTyping.has(target) || beforeTyping.set(target, target.value);
  /** @param {{ target: HTMLInputElement }} event */
  const leave = ({ target }) => beforeTyping.delete(target);
  /** @param {{ target: HTMLInputElement }} event */
  const enter = (event) => [leave(event), onChange(event.target)];
  /** Escape closes the dialog only once there is no typing to take back. @param {KeyboardEvent} event */
  const cancel = (event) => event.key === "Escape" && revert(event.target) && event.preventDefault();
  /** @param {ClipboardEvent} event */
  function paste(event) {
    const block = parseBlock(event.clipboardData?.getData("text/plain") ?? "");
    if (!onBlock || block.flat().length < 2) return;
    event.preventDefault();
    revert(event.target);
    onBlock(block);
  }
  return html`<input aria-label=${label} dir="auto" autocomplete="off" autocapitalize="off" spellcheck="false" size="1"
    .value=${text} @beforeinput=${type} @change=${enter} @blur=${leave} @keydown=${cancel} @paste=${paste} />`;
}

/** @param {string} name @param {number} column @param {Parameters<typeof cellBox>[2]} onChange @param {Parameters<typeof cellBox>[3]} [onBlock] */
export const nameBox = (name, column, onChange, onBlock) =>
  html`${cellBox(`Name of column ${column + 1}`, name, onChange, onBlock)}<div class="name-width" aria-hidden="true">${name}</div>`;

/** The row that `change` and `paste` give for the line of names. */
export const NAMES_ROW = -1;

/**
 * @param {{
 *   names: string[], rows: string[][], start?: number, remove: (row: number) => void,
 *   change: (row: number, column: number, input: HTMLInputElement) => void,
 *   paste: (row: number, column: number, block: string[][]) => void,
 * }} grid Rows are counted from the table's first, which is `start` above the first on show.
 */
export function cellGrid({ names, rows, start = 0, change, paste, remove }) {
  /** @param {number} row @param {number} column @returns {[(input: HTMLInputElement) => void, (block: string[][]) => void]} */
  const at = (row, column) => [(input) => change(row, column, input), (block) => paste(row, column, block)];
  return html`<div class="sheet cells">
    <table @keydown=${moveInColumn}>
      <thead>
        <tr><td></td>${names.map((name, column) => html`<th scope="col">${nameBox(name, column, ...at(NAMES_ROW, column))}</th>`)}<td></td></tr>
      </thead>
      <tbody>
        ${rows.map((cells, shown) => {
          const row = start + shown;
          return html`<tr>
            <th scope="row">${row + 1}</th>
            ${cells.map((text, column) => html`<td>${cellBox(`${names[column]}, row ${row + 1}`, text, ...at(row, column))}</td>`)}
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
