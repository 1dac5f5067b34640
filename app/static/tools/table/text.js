// Editing a file's text, or its header line, in the preview.

import { html, nothing } from "lit-html";
import { plural } from "treestep/core/format";
import { nameBox, quotedLine } from "treestep/tools/table/cells";
import { firstRows } from "treestep/tools/table/columns";

/** The text as it is being edited. `names` stand for the line that `misfit` points at. @typedef {{ text: string, misfit: Misfit | null, names: string[] }} TextDraft */

const MOST_LINES_SHOWN = 12;

/** @param {Outline} outline @returns {TextDraft | undefined} */
export function draftOf({ text, misfit }) {
  if (text === null) return undefined;
  const length = misfit ? Math.max(misfit.width, misfit.names.length) : 0;
  return { text, misfit, names: Array.from({ length }, (_, at) => misfit?.names[at] ?? "") };
}

/** Why the draft's names do not fit its columns yet, or "". @param {TextDraft} draft */
export function namesProblem({ misfit, names }) {
  const given = names.filter((name) => name.trim()).length;
  if (!misfit || given === misfit.width) return "";
  const remedy =
    given > misfit.width ? "Join the words that make one name." : "Put a name above each column.";
  return `Line ${misfit.line} has ${plural(given, "name")} for ${plural(misfit.width, "column")}. ${remedy} If the fault lies elsewhere, edit the text.`;
}

/** @param {TextDraft} draft */
export function textOf({ text, misfit, names }) {
  if (!misfit) return text;
  const given = names.filter((name) => name.trim());
  const lines = text.split("\n");
  return lines.with(misfit.line - 1, quotedLine(given, misfit.separator)).join("\n");
}

/** The names above the first rows, so that it shows which name belongs where. @param {TextDraft} draft @param {Misfit} misfit @param {() => void} redraw */
function namesTable({ names }, { width, first_rows }, redraw) {
  /** @param {number} at */
  function shortcut(at) {
    const [name, next] = names.slice(at);
    const gap = names.findIndex((other, later) => later > at && !other.trim());
    /** @type {(text: string, label: string, change: () => unknown) => unknown} */
    const button = (text, label, change) =>
      html`<button type="button" class="offer" aria-label=${label} @click=${() => [change(), redraw()]}>${text}</button>`;
    if (names.length > width && next !== undefined)
      return button("Join next", `Join ${name} and ${next}`, () =>
        names.splice(at, 2, `${name} ${next}`.trim()),
      );
    if (!name.trim() || gap < 0) return nothing;
    return button("Move right", `Move ${name} right`, () => names.splice(at, 0, ...names.splice(gap, 1)));
  }
  /** The names count as they are typed, so that the button is ready before the box is left. @param {{ currentTarget: HTMLElement }} event */
  function follow({ currentTarget }) {
    for (const [at, box] of currentTarget.querySelectorAll("input").entries()) names[at] = box.value;
    redraw();
  }
  return html`<div class="sheet names" role="region" aria-label="The names and first rows">
    <table>
      <thead>
        <tr @input=${follow} @keyup=${follow}>${names.map((name, at) => html`<th scope="col">${nameBox(name, at, redraw)}</th>`)}</tr>
        <tr class="about">${names.map((_, at) => html`<td>${shortcut(at)}</td>`)}</tr>
      </thead>
      <tbody>${firstRows(first_rows, () => "")}</tbody>
    </table>
  </div>`;
}

/** @param {TextDraft} draft @param {() => void} redraw @param {() => void} submit */
export function textEditor(draft, redraw, submit) {
  if (draft.misfit) return namesTable(draft, draft.misfit, redraw);
  /** @param {{ target: HTMLTextAreaElement }} event */
  function type({ target }) {
    draft.text = target.value;
    redraw();
  }
  /** @param {KeyboardEvent} event */
  const onKey = ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && submit();
  const lines = draft.text.split("\n");
  return html`<div class="file-text" style="--lines: ${Math.min(lines.length + 1, MOST_LINES_SHOWN)}">
    <pre aria-hidden="true">${lines.map((_, at) => at + 1).join("\n")}</pre>
    <textarea aria-label="The table’s text" wrap="off" spellcheck="false" autocapitalize="off" .value=${draft.text}
      @input=${type} @keydown=${onKey} @scroll=${keepNumbersBeside}></textarea>
  </div>`;
}

/** Errors name a line by its number, so the numbers scroll with the text. @param {{ target: HTMLTextAreaElement }} event */
const keepNumbersBeside = ({ target }) => target.previousElementSibling?.scrollTo(0, target.scrollTop);
