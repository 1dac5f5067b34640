// "Open a table": from a file, a drop anywhere on the page, a paste, or typed from nothing.

import { html, render } from "lit-html";
import { config } from "treestep/core/config";
import { openBlank } from "treestep/tools/table/blank";
import { openPreview } from "treestep/tools/table/preview";
import { openDialog } from "treestep/ui/dialog";
import { find, onSubmit } from "treestep/ui/dom";
import { privacyNote } from "treestep/ui/privacy";
import { carryingLink } from "treestep/ui/share/receiving";

const TYPING = "input, textarea, [contenteditable]";

/** @param {string} text */
const pastedFile = (text) => new File([text], "Pasted table");

/** @param {Explorer} explorer @param {File} file */
function preview(explorer, file) {
  for (const dialog of explorer.root.querySelectorAll("dialog")) dialog.close();
  openPreview(explorer, file);
}

/** @param {Explorer} explorer @param {HTMLInputElement} chooser */
function showOpenDialog(explorer, chooser) {
  const dialog = openDialog(explorer.root, { title: "Open a table" });
  dialog.element.classList.add("table-ways");

  function readText() {
    const text = dialog.body.querySelector("textarea")?.value ?? "";
    const link = carryingLink(text);
    if (link) location.assign(location.pathname + link.search + link.hash);
    else preview(explorer, pastedFile(text));
  }

  function type() {
    dialog.close();
    openBlank(explorer);
  }

  dialog.draw(html`
    <div class="drop-zone">
      <button type="button" class="primary" @click=${() => chooser.click()}>Choose a file</button>
      <p>or drop one anywhere on the page</p>
      <small class="muted">CSV and other text, Excel, OpenDocument, ARFF, Orange’s .tab, LaTeX, or a zip or gzip of one, up to ${config.mostBytes / 2 ** 20}&nbsp;MB</small>
    </div>
    ${privacyNote()}
    <form @submit=${onSubmit(readText)}>
      <label>Or paste cells from a spreadsheet, a Markdown or LaTeX table, or a treestep link
        <textarea rows="4" required wrap="off" spellcheck="false" placeholder=${"Outlook, Wind, Play\nSunny, Weak, No\nRain, Strong, Yes"}></textarea>
      </label>
      <div class="actions">
        <button type="button" @click=${type}>Type a table from nothing</button>
        <button type="submit">Read this text</button>
      </div>
    </form>
  `);
  find(dialog.body, ".primary").focus();
}

/** @param {Explorer} explorer */
function acceptDrops(explorer) {
  /** @param {boolean} over */
  const mark = (over) => explorer.root.classList.toggle("dropping", over);

  /** @param {DragEvent} event */
  function onDrag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    mark(event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files.length)
      preview(explorer, event.dataTransfer.files[0]);
  }

  document.addEventListener("dragover", onDrag);
  document.addEventListener("drop", onDrag);
  document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || mark(false));
}

/** @param {Explorer} explorer */
function acceptPastes(explorer) {
  /** @param {ClipboardEvent} event */
  function onPaste(event) {
    const { target, clipboardData } = event;
    if (!clipboardData || (target instanceof Element && target.closest(TYPING))) return;
    // A spreadsheet offers a picture of the cells beside their text.
    const text = clipboardData.getData("text/plain");
    const file = /[\r\n]/.test(text.trim()) ? pastedFile(text) : clipboardData.files[0];
    if (!file) return;
    event.preventDefault();
    preview(explorer, file);
  }
  document.addEventListener("paste", onPaste);
}

/** @type {Tool} */
export default {
  id: "open",
  order: 20,
  available: ({ source }) => source.live,
  mount(host, explorer) {
    const chooser = Object.assign(document.createElement("input"), { type: "file", hidden: true });
    chooser.addEventListener("change", () => {
      if (chooser.files?.length) preview(explorer, chooser.files[0]);
      // So that the same file can be chosen again after it is fixed.
      chooser.value = "";
    });
    render(
      html`<button type="button" @click=${() => showOpenDialog(explorer, chooser)}>Open a table</button>${chooser}`,
      host,
    );
    acceptDrops(explorer);
    acceptPastes(explorer);
    return { draw() {} };
  },
};
