// A worksheet's cells as a form, and the remarks on them.

import { html, live, nothing, repeat } from "lit-html";
import { swatch } from "treestep/core/palette";
import { remark, STATUSES } from "treestep/pages/practice/marks";
import { inputValue } from "treestep/ui/dom";

/**
 * @typedef {object} AnswerSheet What the student has written.
 * @property {(cell: SheetCell) => string} read
 * @property {(cell: SheetCell, text: string) => void} write
 * @property {(cell: SheetCell) => Mark | null} mark
 */

/** Every cell with its full name, in the order of working. @param {Worksheet} sheet */
export const namedCells = ({ lines, results }) => [
  ...lines.flatMap(({ title, cells }) => cells.map((cell) => ({ cell, name: `${title}: ${cell.heading}` }))),
  ...results.map((cell) => ({ cell, name: cell.heading })),
];

/** @param {SheetCell} cell @param {string} name @param {AnswerSheet} answerSheet */
function box(cell, name, answerSheet) {
  const status = answerSheet.mark(cell)?.status;
  const [sign, verdict] = status ? STATUSES[status] : [];
  return html`<span class="box ${status ?? ""} ${cell.kind}">
    <input aria-label=${name} aria-invalid=${status === "wrong" || status === "unreadable"} autocomplete="off"
      maxlength="40" inputmode=${cell.kind === "count" ? "decimal" : "text"} autocapitalize="off" spellcheck="false"
      .value=${live(answerSheet.read(cell))} @input=${(/** @type {Event} */ event) => answerSheet.write(cell, inputValue(event))} />
    ${sign ? html`<i role="img" aria-label=${verdict} title=${verdict}>${sign}</i>` : nothing}
  </span>`;
}

/** @param {Worksheet} sheet @param {Scene} scene @param {AnswerSheet} answerSheet */
export function sheetForm({ name, lines, results }, { classes }, answerSheet) {
  const headings = lines[1].cells;
  const heading = (/** @type {SheetCell} */ { kind, heading }) =>
    html`<th scope="col">${kind === "count" && classes.length ? swatch(classes.indexOf(heading)) : nothing} <bdi>${heading}</bdi></th>`;
  const line = (/** @type {Worksheet["lines"][number]} */ { title, cells }) =>
    html`<tr><th scope="row"><bdi>${title}</bdi></th>
      ${cells.map((cell) => html`<td>${box(cell, `${title}: ${cell.heading}`, answerSheet)}</td>`)}
      ${cells.length < headings.length ? html`<td></td>` : nothing}
    </tr>`;
  return html`<div class="sideways"><table class="cells">
      <thead><tr><th scope="col"><bdi>${name}</bdi></th>${headings.map(heading)}</tr></thead>
      <tbody>${lines.map(line)}</tbody>
    </table></div>
    <div class="results">${results.map((cell) => html`<label>${cell.heading}${box(cell, cell.heading, answerSheet)}</label>`)}</div>`;
}

/** @param {Worksheet} sheet @param {AnswerSheet} answerSheet @param {string} hinted The id of the cell that a hint was asked for. */
export function remarks(sheet, answerSheet, hinted) {
  const said = namedCells(sheet).flatMap(({ cell, name }) => {
    const mark = answerSheet.mark(cell);
    if (mark ? !mark.text : cell.id !== hinted) return [];
    // Keyed by what was typed, so that a new try closes the answer again.
    const key = `${sheet.name} ${cell.id} ${answerSheet.read(cell)}`;
    return { key, item: remark(name, mark, mark?.text ?? cell.hint, cell) };
  });
  return said.length
    ? html`<ul class="remarks">${repeat(
        said,
        ({ key }) => key,
        ({ item }) => item,
      )}</ul>`
    : null;
}
