// Groups of rows as one table, with each group's condition at its left.

import { html, nothing, repeat } from "lit-html";
import { amount, cell, count } from "treestep/core/format";
import { swatch } from "treestep/core/palette";
import { OUT_OF_BAG } from "treestep/ui/members";

/** @import { Group } from "treestep/panels/rows/groups" */
/** @typedef {{ scene: Scene, column: number | null, columns: number[], pinned?: number }} TableOptions */

export const MOST_COLUMNS = 24;
const MOST_CLASSES_COUNTED = 6;

/** The features to list. In a wide table, the one that is split on comes first. @param {Scene} scene @param {number | null} column */
function columnsOf({ features }, column) {
  const all = features.map((_, at) => at);
  if (column === null || features.length <= 5) return all.slice(0, MOST_COLUMNS);
  return [column, ...all.filter((at) => at !== column)].slice(0, MOST_COLUMNS);
}

/** @param {TableOptions} options @param {number} at */
const cellClass = ({ scene, column }, at) =>
  `${scene.features[at].categories ? "" : "number"} ${at === column ? "asked" : ""}`;

/** @param {Scene} scene @param {Group} group @param {number} span */
function groupCell(scene, { title, brief = title, full, counts, node }, span) {
  const classCounts = counts.map(
    (rows, at) => html`<span title=${scene.class_names[at]}>${swatch(at)} ${count(rows)}</span>`,
  );
  return html`<th class="group" rowspan=${span} title=${full} data-node=${node ?? nothing}><div>
    <span class="title" data-brief=${brief}><span>${title}</span></span>
    ${span > 1 && counts.length <= MOST_CLASSES_COUNTED ? html`<span class="tally">${classCounts}</span>` : nothing}
  </div></th>`;
}

/** @param {TableOptions} options @param {number} point */
function cells(options, point) {
  const { features, points, classes } = options.scene;
  const target = points.target[point];
  return html`<td class="number muted">${points.rows[point] + 1}</td>
    ${options.columns.map((at) => {
      const value = points.values[at][point];
      return html`<td class="${cellClass(options, at)} ${value === null ? "muted" : ""}" dir="auto">${cell(features[at], value)}</td>`;
    })}
    ${points.weights ? html`<td class="number">${points.parts?.[point] === OUT_OF_BAG ? 0 : count(points.weights[point])}</td>` : nothing}
    <td class="target ${classes.length ? "" : "number"}">${classes.length ? html`${swatch(target)} <bdi title=${classes[target]}>${options.scene.class_names[target] === classes[target] ? options.scene.brief_classes[target] : classes[target]}</bdi>` : options.scene.settings.ensemble === "gradient" ? amount(target) : target}</td>`;
}

/** @param {TableOptions} options @param {Group} group @param {number} most @param {() => void} onMore */
function groupLines(options, group, most, onMore) {
  const shown = group.points.slice(0, most);
  const { pinned = -1 } = options;
  if (group.points.includes(pinned, most)) shown[most - 1] = pinned;
  const hidden = group.points.length - shown.length;
  const lines = shown.map((point, at) => ({
    point,
    line: html`<tr class="${at ? "" : "first"} ${group.aside ? "aside" : ""}" data-point=${point}>
      ${at ? nothing : groupCell(options.scene, group, shown.length + Math.sign(hidden))}${cells(options, point)}
    </tr>`,
  }));
  const more = html`<tr class=${group.aside ? "aside" : ""}><td colspan=${options.columns.length + (options.scene.points.weights ? 3 : 2)}>
    <button type="button" class="quiet" @click=${onMore}>${count(hidden)} more…</button>
  </td></tr>`;
  return hidden ? [...lines, { point: -1, line: more }] : lines;
}

/** @param {State} state @param {Group[]} groups @param {{ most: number, pinned?: number }} listing Rows a group, and a point that must be among them. @param {() => void} onMore */
export function rowsTable({ scene, column }, groups, { most, pinned }, onMore) {
  const options = { scene, column, pinned, columns: columnsOf(scene, column) };
  const lines = groups.flatMap((group) => groupLines(options, group, most, onMore));
  // In a short table a row keeps its element, so that it can be seen to move. C4.5 may list a row twice.
  const distinct = new Set(lines.map(({ point }) => point)).size === lines.length;
  const keyed = distinct && lines.length === scene.points.total;
  /** @type {(line: { point: number }, at: number) => number} */
  const keyOf = ({ point }, at) => (keyed ? point : at);
  return html`<table class="data rows">
    <thead><tr>
      <th scope="col">Group</th>
      <th scope="col" class="number">Row</th>
      ${options.columns.map((at) => html`<th scope="col" class=${cellClass(options, at)} title=${scene.features[at].name}><bdi>${scene.features[at].name}</bdi></th>`)}
      ${scene.points.weights ? html`<th scope="col" class="number">Weight</th>` : nothing}
      <th scope="col" class="target ${scene.classes.length ? "" : "number"}"><bdi>${scene.table.target}</bdi></th>
    </tr></thead>
    <tbody>${repeat(lines, keyOf, ({ line }) => line)}</tbody>
  </table>`;
}

/** Hovering over a row or a group's cell points at it in every panel. @param {HTMLElement} body @param {Actions} act */
export function listenForHover(body, act) {
  body.addEventListener("pointerover", ({ target }) => {
    const hovered = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("th, tr"));
    const { node, point } = hovered?.dataset ?? {};
    if (node) act.point({ node: Number(node) });
    else act.point(point ? { points: [Number(point)] } : null);
  });
  body.addEventListener("pointerleave", () => act.point(null));
}
