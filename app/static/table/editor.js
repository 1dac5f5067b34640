// The table's cells beside the tree, which regrows at every change.

import { html, nothing } from "lit-html";
import { openDialog } from "treestep/dialog";
import { count } from "treestep/format";
import { icon } from "treestep/icons";
import { cellPage } from "treestep/table/api";
import { cellBox, cellGrid, focusLastRow } from "treestep/table/cells";
import { applyEdit, canUndo, undo } from "treestep/table/edits";

const BUSY = "Regrowing the tree…";
const HINT =
  "Change a cell and the tree regrows. Each edit makes a new table, so earlier links stay as they were.";

/** @param {Explorer} explorer */
export async function openEditor(explorer) {
  const first = await explorer.act.attempt((watch) => cellPage(explorer.state.link, 0, watch));
  if (!first) return;
  let page = first;
  let message = { text: HINT, kind: "hint" };
  let loads = 0;
  const unsubscribe = explorer.subscribe(
    ({ link }, before) => link.table !== before.link.table && load(page.start),
  );
  const dialog = openDialog(explorer.root, {
    title: "Edit the table",
    width: "min(44rem, max(48vw, 24rem))",
    onClose: unsubscribe,
  });
  dialog.element.classList.add("table-editor");

  /** @type {Actions["say"]} */
  function tell(text, kind = "note") {
    if (!dialog.element.open) return explorer.act.say(text, kind);
    message = { text, kind };
    draw();
  }

  /** @param {number} start */
  async function load(start) {
    const mine = ++loads;
    const loaded = await explorer.act.attempt((watch) => cellPage(explorer.state.link, start, watch));
    if (loaded && mine === loads) page = loaded;
    draw();
  }

  /** @param {TableEdit} edit */
  async function make(edit) {
    tell(BUSY);
    const made = await applyEdit(explorer, [edit], tell);
    if (!made && message.text === BUSY) tell("Not changed.", "error");
    return made;
  }

  /** @param {number} row @param {number} column @param {HTMLInputElement} input */
  async function change(row, column, input) {
    const before = page.rows[row - page.start][column];
    const edit = /** @type {TableEdit} */ ({
      op: "set",
      file_row: row,
      cells: { [page.names[column]]: input.value },
    });
    if (!(await make(edit))) input.value = before;
  }

  async function addRow() {
    if (!(await make({ op: "add" }))) return;
    await load(page.total + page.size);
    tell("Fill in the new row. It joins the tree once it has a target.");
    focusLastRow(dialog.body);
  }

  /** @param {string} name @param {number} column */
  const heading = (name, column) =>
    cellBox(`Name of column ${column + 1}`, name, async (input) => {
      if (!(await make({ op: "rename", column: name, name: input.value }))) input.value = name;
    });

  async function addColumn() {
    let number = page.names.length;
    while (page.names.includes(`x${number}`)) number++;
    if (!(await make({ op: "add_column", name: `x${number}` }))) return;
    await load(page.start);
    tell("Name the new column and fill it in. It joins the tree once it has a value.");
    const box = dialog.body.querySelectorAll("thead input")[page.names.indexOf(`x${number}`)];
    if (!(box instanceof HTMLInputElement)) return;
    box.focus();
    box.select();
  }

  function pages() {
    const { start, size, total, rows } = page;
    if (total <= size) return html`<span class="muted">${count(total)} rows</span>`;
    return html`<span class="muted">
      <button type="button" class="quiet" aria-label="Earlier rows" ?disabled=${start === 0} @click=${() => load(Math.max(start - size, 0))}>${icon("back")}</button>
      <label>Rows <input type="number" aria-label="First row on show" min="1" max=${total} .value=${String(start + 1)}
        @change=${(/** @type {any} */ event) => load(Math.max(Math.round(event.target.value) - 1, 0))} /></label>
      to ${count(start + rows.length)} of ${count(total)}
      <button type="button" class="quiet" aria-label="Later rows" ?disabled=${start + size >= total} @click=${() => load(start + size)}>${icon("next")}</button>
    </span>`;
  }

  function draw() {
    const remove = (/** @type {number} */ row) => make({ op: "delete", file_row: row });
    dialog.draw(html`
      <p role="status" class="notice ${message.kind === "error" ? "bad" : message.kind}">${message.text}</p>
      ${cellGrid({ ...page, heading, change, remove })}
      <div class="actions">
        ${pages()}
        <button type="button" aria-label="Add a row" @click=${addRow}>${icon("plus")} Row</button>
        <button type="button" aria-label="Add a column" @click=${addColumn}>${icon("plus")} Column</button>
        <button type="button" aria-disabled=${canUndo(explorer) ? nothing : "true"} @click=${() => undo(explorer, tell)}>Undo</button>
        <button type="button" class="primary" @click=${dialog.close}>Done</button>
      </div>
    `);
  }

  draw();
}
