// A worksheet's cells as a form, and the remarks on them.

import { html, live, nothing, repeat } from "lit-html";
import { swatch } from "treestep/core/palette";
import { remark, STATUSES } from "treestep/pages/practice/marks";
import { typedIn } from "treestep/pages/practice/picker";

/**
 * @typedef {object} Paper What the student has written.
 * @property {(cell: SheetCell) => string} read
 * @property {(cell: SheetCell, text: string) => void} write
 * @property {(cell: SheetCell) => Mark | null} mark
 */

/** Every cell with its full name, in the order of working. @param {Worksheet} sheet */
export const namedCells = ({ lines, results }) => [
  ...lines.flatMap(({ title, cells }) => cells.map((cell) => ({ cell, name: `${title}: ${cell.heading}` }))),
  ...results.map((cell) => ({ cell, name: cell.heading })),
];

/** @param {SheetCell} cell @param {string} name @param {Paper} paper */
function box(cell, name, paper) {
  const status = paper.mark(cell)?.status;
  const [sign, verdict] = status ? STATUSES[status] : [];
  return html`<span class="box ${status ?? ""} ${cell.kind}">
    <input aria-label=${name} aria-invalid=${status === "wrong" || status === "unreadable"} autocomplete="off"
      maxlength="40" inputmode=${cell.kind === "count" ? "decimal" : "text"} autocapitalize="off" spellcheck="false"
      .value=${live(paper.read(cell))} @input=${(/** @type {Event} */ event) => paper.write(cell, typedIn(event))} />
    ${sign ? html`<i role="img" aria-label=${verdict} title=${verdict}>${sign}</i>` : nothing}
  </span>`;
}

/** @param {Worksheet} sheet @param {Scene} scene @param {Paper} paper */
export function sheetForm({ name, lines, results }, { classes }, paper) {
  const headings = lines[1].cells;
  const heading = (/** @type {SheetCell} */ { kind, heading }) =>
    html`<th scope="col">${kind === "count" && classes.length ? swatch(classes.indexOf(heading)) : nothing} <bdi>${heading}</bdi></th>`;
  const line = (/** @type {Worksheet["lines"][number]} */ { title, cells }) =>
    html`<tr><th scope="row"><bdi>${title}</bdi></th>
      ${cells.map((cell) => html`<td>${box(cell, `${title}: ${cell.heading}`, paper)}</td>`)}
      ${cells.length < headings.length ? html`<td></td>` : nothing}
    </tr>`;
  return html`<div class="sideways"><table class="cells">
      <thead><tr><th scope="col"><bdi>${name}</bdi></th>${headings.map(heading)}</tr></thead>
      <tbody>${lines.map(line)}</tbody>
    </table></div>
    <div class="results">${results.map((cell) => html`<label>${cell.heading}${box(cell, cell.heading, paper)}</label>`)}</div>`;
}

/** @param {Worksheet} sheet @param {Paper} paper @param {string} hinted The id of the cell that a hint was asked for. */
export function remarks(sheet, paper, hinted) {
  const said = namedCells(sheet).flatMap(({ cell, name }) => {
    const mark = paper.mark(cell);
    if (mark ? !mark.text : cell.id !== hinted) return [];
    // Keyed by what was typed, so that a new try closes the answer again.
    const key = `${sheet.name} ${cell.id} ${paper.read(cell)}`;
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
