// Typing a table from nothing.

import { html, nothing } from "lit-html";
import { count } from "treestep/core/format";
import { ApiError, Unreachable } from "treestep/core/request";
import { rememberTable } from "treestep/core/storage";
import { upload } from "treestep/core/table/api";
import { bindHistory, cellGrid, focusLastRow, NAMES_ROW, quotedLine } from "treestep/tools/table/cells";
import { inPreviewWords } from "treestep/tools/table/form";
import { openDialog } from "treestep/ui/dialog";
import { findAll } from "treestep/ui/dom";
import { icon } from "treestep/ui/icons";

/** @typedef {{ names: string[], rows: string[][] }} Draft */

const FIRST_ROWS = 6;
/** Each cell is a text box, and a page with more of them is slow. */
export const MOST_CELLS = 5000;
/** Known here, so the reader need not work them out. */
const LAYOUT = { header: ["1"], separator: ["comma"] };

/** Every version of the draft, for Undo. Closing the dialog by accident loses none. @type {WeakMap<Explorer, { versions: Draft[], at: number }>} */
const histories = new WeakMap();

/** @param {Draft} draft @param {number} column */
const isFilled = ({ rows }, column) => rows.some((row) => row[column].trim());

/** @param {Draft} draft */
const addRow = ({ names, rows }) => rows.push(names.map(() => ""));

/** @param {Draft} draft @param {number} at */
function addColumn({ names, rows }, at) {
  let number = names.length;
  while (names.includes(`x${number}`)) number++;
  names.splice(at, 0, `x${number}`);
  for (const row of rows) row.splice(at, 0, "");
}

/** Write a block of cells, with the rows and columns that it needs. @param {Draft} draft @param {number} top @param {number} left @param {string[][]} block */
function write(draft, top, left, block) {
  const { names, rows } = draft;
  const right = left + Math.max(...block.map((cells) => cells.length));
  // An empty last column stays the last, so that its name still says what is predicted.
  while (names.length < right) addColumn(draft, names.length - (isFilled(draft, names.length - 1) ? 0 : 1));
  while (rows.length <= top + block.length) addRow(draft);
  for (const [down, cells] of block.entries()) {
    (top + down === NAMES_ROW ? names : rows[top + down]).splice(left, cells.length, ...cells);
  }
}

/** A table that came with its own names needs none of the empty columns after it. @param {Draft} draft */
function dropLastEmptyColumns(draft) {
  while (draft.names.length > 2 && !isFilled(draft, draft.names.length - 1)) {
    for (const cells of [draft.names, ...draft.rows]) cells.pop();
  }
}

/** Why the draft is not yet a table, or nothing. @param {Draft} draft @param {number[]} used */
function problemWith({ names }, used) {
  const last = names.length - 1;
  if (!names[last].trim()) return "Name the last column: it is the one to predict.";
  if (!used.includes(last)) return `Fill in “${names[last]}” for each row: it is the column to predict.`;
  const given = used.map((column) => names[column].trim());
  const twice = given.find((name, at) => name && given.indexOf(name) < at);
  return twice ? `Two columns are named “${twice}”. Rename one of them.` : "";
}

/** @param {Explorer} explorer @param {Draft} [start] Cells to begin with. Undo brings back an earlier draft. */
export function openBlank(explorer, start) {
  const empty = { names: ["x", "y", "class"], rows: Array.from({ length: FIRST_ROWS }, () => ["", "", ""]) };
  const history = histories.get(explorer) ?? { versions: [empty], at: 0 };
  histories.set(explorer, history);
  const dialog = openDialog(explorer.root, { title: "Type a table", width: "44rem" });
  dialog.element.classList.add("table-blank");
  const current = () => history.versions[history.at];
  let problem = "";
  /** Whether a block has just been pasted at the top, where its first line may be the names. */
  let offersNames = false;

  /** @param {number} at */
  function show(at, pasted = false) {
    if (at in history.versions) [history.at, problem, offersNames] = [at, "", pasted];
    draw();
  }

  /** @param {(draft: Draft) => unknown} work */
  function edit(work, pasted = false) {
    const draft = structuredClone(current());
    work(draft);
    history.versions.splice(history.at + 1, Infinity, draft);
    show(history.at + 1, pasted);
  }

  /** @param {number} row @param {number} column @param {HTMLInputElement} input */
  const change = (row, column, { value }) => edit((draft) => write(draft, row, column, [[value]]));

  /** @param {number} row @param {number} column @param {string[][]} block */
  function paste(row, column, block) {
    if (block.flat().length > MOST_CELLS) {
      problem = `Up to ${count(MOST_CELLS)} cells can be pasted here. Close this, and paste a larger table on the page itself.`;
      return draw();
    }
    const atTop = row === 0 && column === 0 && block.length > 1;
    edit((draft) => {
      write(draft, row, column, block);
      if (row === NAMES_ROW && block.length > 1) dropLastEmptyColumns(draft);
    }, atTop);
  }

  /** @param {Draft} draft */
  function takeNames(draft) {
    dropLastEmptyColumns(draft);
    const [first] = draft.rows.splice(0, 1);
    draft.names = draft.names.map((name, column) => first[column] || name);
  }

  async function grow() {
    if (dialog.element.ariaBusy) return;
    const draft = current();
    const used = [...draft.names.keys()].filter((column) => isFilled(draft, column));
    problem = problemWith(draft, used);
    if (problem) return draw();
    const lines = [draft.names, ...draft.rows].map((cells) => used.map((column) => cells[column]));
    const file = new File([lines.map((cells) => quotedLine(cells, ",")).join("\n")], "Typed table");
    const asked = { ...LAYOUT, target: draft.names.slice(-1) };
    dialog.element.ariaBusy = "true";
    try {
      const { id, name, rows, target, notes } = await upload(file, asked, {});
      const settings = { ...asked, target: [target] };
      rememberTable({ table: id, name, rows, settings });
      histories.delete(explorer);
      dialog.close();
      if ((await explorer.act.openTable(id, settings)) && notes.length)
        explorer.act.say(inPreviewWords(notes.join(" ")));
    } catch (error) {
      if (!(error instanceof ApiError || error instanceof Unreachable)) throw error;
      [problem, dialog.element.ariaBusy] = [error.message, null];
      draw();
    }
  }

  /** @param {string} question @param {string} answer @param {(draft: Draft) => void} work */
  const offer = (question, answer, work) =>
    html`<p class="notice remedy"><span>${question}</span><button type="button" @click=${() => edit(work)}>${answer}</button></p>`;

  /** The empty columns at the end may be ones that the table does not need. */
  function offerEarlierTarget() {
    const draft = current();
    const last = draft.names.findLastIndex((_, column) => isFilled(draft, column));
    if (last < 1 || last === draft.names.length - 1) return nothing;
    const question = `Or is “${draft.names[last]}” the last column?`;
    return offer(question, "Drop the empty columns", dropLastEmptyColumns);
  }

  function draw() {
    const remove = (/** @type {number} */ row) => edit(({ rows }) => rows.splice(row, 1));
    dialog.draw(html`
      <p class="muted">Name the columns in the top line. The last is the one to predict. Type the cells, or paste them from a spreadsheet. Empty rows and columns are dropped.</p>
      ${cellGrid({ ...current(), change, paste, remove })}
      <div role="alert">${problem ? html`<p class="notice bad">${problem}</p>` : nothing}</div>
      ${offersNames ? offer("Does row 1 hold the columns’ names?", "Use row 1 as the names", takeNames) : problem ? offerEarlierTarget() : nothing}
      <div class="actions">
        <button type="button" @click=${() => [edit(addRow), focusLastRow(dialog.body)]}>${icon("plus")} Add a row</button>
        <button type="button" @click=${() => edit((draft) => addColumn(draft, draft.names.length - 1))}>${icon("plus")} Add a column</button>
        <button type="button" aria-disabled=${history.at ? nothing : "true"} @click=${() => show(history.at - 1)}>Undo</button>
        <button type="button" class="primary" @click=${grow}>Grow the tree</button>
      </div>
    `);
  }

  bindHistory(dialog.element, { undo: () => show(history.at - 1), redo: () => show(history.at + 1) });
  if (start) edit((draft) => Object.assign(draft, start));
  else draw();
  const boxes = /** @type {HTMLInputElement[]} */ (findAll(dialog.body, "tbody input"));
  boxes.find(({ value }) => !value)?.focus();
}
