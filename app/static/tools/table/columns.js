// The preview's table: each column's role, type and spread above the first rows.

import { html, live, nothing } from "lit-html";
import { capital, count } from "treestep/core/format";
import { withRole, withType } from "treestep/core/table/corrections";
import { nameBox } from "treestep/tools/table/cells";

/** @typedef {{ found: Inspection, settings: Corrections, correct: (settings: Corrections) => void, rename: (column: string, input: HTMLInputElement) => void }} Context */

const ROLES = {
  feature: "Feature",
  target: "Target",
  ignored: "Left out",
  weight: "Row weight",
  class_counts: "Class count",
  parts: "Train or test",
};

/** The roles that the column could have. @param {Inspection} found @param {InspectedColumn} column */
function rolesFor({ columns }, column) {
  const counts = column.countable && !column.dates;
  /** @type {Record<string, boolean>} */
  const possible = {
    feature: column.job !== "target",
    weight: counts,
    class_counts: counts && columns.filter(({ countable }) => countable).length > 1,
    parts: column.offer === "parts",
  };
  return Object.entries(ROLES).filter(([job]) => job === column.job || (possible[job] ?? true));
}

/** @param {Context} context @param {InspectedColumn} column */
function role({ found, settings, correct }, column) {
  /** @param {string} job */
  const choose = (job) => correct(withRole(settings, found, column, job));
  const [job, label] = column.offer
    ? [column.offer, `Use as ${column.offer}`]
    : column.reason && column.distinct
      ? ["feature", "Bring back"]
      : [];
  return html`<select aria-label="Role of ${column.name}" @change=${(/** @type {any} */ event) => choose(event.target.value)}>
      ${rolesFor(found, column).map(
        ([value, text]) =>
          html`<option value=${value} .selected=${live(value === column.job)}>
            ${value === "ignored" && column.reason ? "Set aside" : text}
          </option>`,
      )}
    </select>
    ${job ? html`<button type="button" class="offer" title=${capital(column.reason ?? "")} @click=${() => choose(job)}>${label}</button>` : nothing}`;
}

/** @param {Context} context @param {InspectedColumn} column */
function type({ settings, correct }, column) {
  const numbers = column.dates ? "Dates" : "Numbers";
  const free = column.countable && (column.job === "feature" || column.job === "target");
  if (!free) return html`<span class="muted">${column.type === "numeric" ? numbers : "Categories"}</span>`;
  /** @type {[InspectedColumn["type"], string][]} */
  const types = [
    ["numeric", numbers],
    ["categorical", "Categories"],
  ];
  if (column.either) {
    return html`<div class="segmented" role="group" aria-label="Is ${column.name} numbers or categories?">
      ${types.map(
        ([value, text]) =>
          html`<button type="button" aria-pressed=${value === column.type} @click=${() => correct(withType(settings, column, value))}>${text}</button>`,
      )}
    </div>`;
  }
  return html`<select class="quiet" aria-label="Type of ${column.name}" @change=${(/** @type {any} */ event) => correct(withType(settings, column, event.target.value))}>
    ${types.map(([value, text]) => html`<option value=${value} .selected=${live(value === column.type)}>${text}</option>`)}
  </select>`;
}

/** @param {InspectedColumn} column */
function spread({ histogram, type, distinct, missing }) {
  const tallest = Math.max(...histogram.map((bar) => bar.count));
  const described = histogram.map((bar) => `${bar.label}: ${count(bar.count)}`);
  return html`<div class="bars ${type}" role="img" aria-label=${described.join("; ") || "No values"}>
      ${histogram.map(
        (bar, at) =>
          html`<span title=${described[at]}><i style="height: ${bar.count ? Math.max((100 * bar.count) / tallest, 5) : 0}%"></i></span>`,
      )}
    </div>
    <small>${count(distinct)} different${missing ? html` · <b>${count(missing)} missing</b>` : nothing}</small>`;
}

/** @param {string[][]} rows @param {(column: number) => string} classOf */
export const firstRows = (rows, classOf) =>
  rows.map(
    (row) =>
      html`<tr>${row.map((text, at) => html`<td class=${classOf(at)}><div class="clip" dir="auto" title=${text}>${text}</div></td>`)}</tr>`,
  );

/** @param {Context} context */
export function columnTable(context) {
  const { columns, first_rows } = context.found;
  /** @param {(column: InspectedColumn) => unknown} part */
  const across = (part) =>
    html`<tr class="about">${columns.map((column) => html`<td class=${column.job}>${part(column)}</td>`)}</tr>`;
  return html`<div class="sheet" tabindex="0" role="region" aria-label="Columns and first rows">
    <table>
      <thead>
        <tr>${columns.map(({ name, job }, at) => html`<th scope="col" class=${job} title="Click to rename">${nameBox(name, at, (input) => context.rename(name, input))}</th>`)}</tr>
        ${across((column) => html`<div class="role">${role(context, column)}</div>`)} ${across((column) => type(context, column))} ${across(spread)}
      </thead>
      <tbody>${firstRows(first_rows, (at) => columns[at].job)}</tbody>
    </table>
  </div>`;
}
