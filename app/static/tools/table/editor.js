// The table's cells beside the tree, which regrows at every change.

import { html, nothing } from "lit-html";
import { count, plural } from "treestep/core/format";
import { cellPage } from "treestep/core/table/api";
import { applyEdit, canUndo, redo, undo } from "treestep/core/table/edits";
import { bindHistory, cellGrid, focusLastRow, NAMES_ROW } from "treestep/tools/table/cells";
import { openDialog } from "treestep/ui/dialog";
import { icon } from "treestep/ui/icons";

/** As many edits as the server takes at once. */
const MOST_EDITS = 1000;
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
  const unsubscribe = explorer.subscribe(({ link }, before) =>
    link.table === before.link.table ? draw() : load(page.start),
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

  /** @param {TableEdit[]} edits */
  async function make(...edits) {
    tell(BUSY);
    const made = await applyEdit(explorer, edits, tell);
    if (!made && message.text === BUSY) tell("Not changed.", "error");
    return made;
  }

  /** Write a block of cells as one edit, with new rows where it runs past the end. @param {number} top @param {number} left @param {string[][]} block */
  async function write(top, left, block) {
    const names = page.names.slice(left);
    const wider = Math.max(...block.map((texts) => texts.length)) - names.length;
    if (wider > 0) {
      const remedy = "Add columns first, or paste further left.";
      tell(`Not changed. The block runs ${plural(wider, "column")} past the table. ${remedy}`, "error");
      return false;
    }
    /** @type {(texts: string[], down: number) => TableEdit[]} */
    const editsOf = (texts, down) => {
      const row = top + down;
      if (row === NAMES_ROW) return texts.map((name, at) => ({ op: "rename", column: names[at], name }));
      const cells = Object.fromEntries(texts.map((text, at) => [names[at], text]));
      return [row < page.total ? { op: "set", file_row: row, cells } : { op: "add", cells }];
    };
    const edits = block.flatMap(editsOf);
    if (edits.length <= MOST_EDITS) return make(...edits);
    tell(`Not changed. Paste up to ${count(MOST_EDITS)} rows at a time.`, "error");
    return false;
  }

  /** @param {number} row @param {number} column @param {HTMLInputElement} input */
  async function change(row, column, input) {
    const before = (row === NAMES_ROW ? page.names : page.rows[row - page.start])[column];
    if (!(await write(row, column, [[input.value]]))) input.value = before;
  }

  async function addRow() {
    if (!(await make({ op: "add" }))) return;
    await load(page.total + page.size);
    tell("Fill in the new row. It joins the tree once it has a target.");
    focusLastRow(dialog.body);
  }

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
      ${cellGrid({ ...page, change, paste: write, remove })}
      <div class="actions">
        ${pages()}
        <button type="button" aria-label="Add a row" @click=${addRow}>${icon("plus")} Row</button>
        <button type="button" aria-label="Add a column" @click=${addColumn}>${icon("plus")} Column</button>
        <button type="button" aria-disabled=${canUndo(explorer) ? nothing : "true"} @click=${() => undo(explorer, tell)}>Undo</button>
        <button type="button" class="primary" @click=${dialog.close}>Done</button>
      </div>
    `);
  }

  bindHistory(dialog.element, { undo: () => undo(explorer, tell), redo: () => redo(explorer, tell) });
  draw();
}
