// Typing a table from nothing.

import { html, nothing } from "lit-html";
import { openDialog } from "treestep/dialog";
import { icon } from "treestep/icons";
import { Refusal, Unreachable } from "treestep/request";
import { upload } from "treestep/table/api";
import { cellBox, cellGrid, focusLastRow } from "treestep/table/cells";
import { rememberTable } from "treestep/table/memory";

const FIRST_ROWS = 6;
/** Known here, so the reader need not work them out. */
const SETTINGS = { header: ["1"], separator: ["comma"] };

/** Closing the dialog by accident loses nothing: the draft waits until it is grown. @type {WeakMap<Explorer, { names: string[], rows: string[][] }>} */
const drafts = new WeakMap();

/** @param {string[][]} lines */
const csv = (lines) =>
  lines.map((cells) => cells.map((text) => `"${text.replaceAll('"', '""')}"`).join(",")).join("\n");

/** @param {Explorer} explorer */
export function openBlank(explorer) {
  const draft = drafts.get(explorer) ?? {
    names: ["x", "y", "class"],
    rows: Array.from({ length: FIRST_ROWS }, () => ["", "", ""]),
  };
  drafts.set(explorer, draft);
  const { names, rows } = draft;
  const dialog = openDialog(explorer.root, { title: "Type a table", width: "44rem" });
  dialog.element.classList.add("table-blank");
  let problem = "";

  function addRow() {
    rows.push(names.map(() => ""));
    draw();
  }

  function addColumn() {
    names.splice(-1, 0, `x${names.length}`);
    for (const row of rows) row.splice(-1, 0, "");
    draw();
  }

  /** @param {number} row @param {number} column @param {HTMLInputElement} input */
  function change(row, column, input) {
    rows[row][column] = input.value;
    if (row === rows.length - 1) addRow();
    else draw();
  }

  /** @param {string} name @param {number} column */
  const heading = (name, column) =>
    cellBox(`Name of column ${column + 1}`, name, (input) => {
      names[column] = input.value;
      draw();
    });

  async function grow() {
    const used = names.map((_, column) => rows.some((row) => row[column].trim()));
    const lines = [names, ...rows].map((cells) => cells.filter((_, column) => used[column]));
    problem = used.at(-1) ? "" : `Fill in “${names.at(-1)}” for each row: it is the column to predict.`;
    try {
      if (problem) return draw();
      const {
        id,
        name,
        rows: count,
        notes,
      } = await upload(new File([csv(lines)], "Typed table"), SETTINGS, {});
      rememberTable({ table: id, name, rows: count, settings: SETTINGS });
      drafts.delete(explorer);
      dialog.close();
      if ((await explorer.act.openTable(id, SETTINGS)) && notes.length) explorer.act.say(notes.join(" "));
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Unreachable)) throw error;
      problem = error.message;
      draw();
    }
  }

  /** @param {number} row */
  function remove(row) {
    rows.splice(row, 1);
    draw();
  }

  function draw() {
    dialog.draw(html`
      <p class="muted">Name the columns in the top line. The last is the one to predict. Empty rows and columns are dropped.</p>
      ${cellGrid({ names, rows, heading, change, remove })}
      <div role="alert">${problem ? html`<p class="notice bad">${problem}</p>` : nothing}</div>
      <div class="actions">
        <button type="button" @click=${() => [addRow(), focusLastRow(dialog.body)]}>${icon("plus")} Add a row</button>
        <button type="button" @click=${addColumn}>${icon("plus")} Add a column</button>
        <button type="button" class="primary" @click=${grow}>Grow the tree</button>
      </div>
    `);
  }

  draw();
  /** @type {HTMLElement | null} */ (dialog.body.querySelector("tbody input"))?.focus();
}
