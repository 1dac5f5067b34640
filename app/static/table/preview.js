// The dialog that shows how a table was read, and lets the user correct it before growing.

import { html, live, nothing } from "lit-html";
import { config } from "treestep/config";
import { openDialog } from "treestep/dialog";
import { count, plural } from "treestep/format";
import { swatch } from "treestep/palette";
import { Refusal, Unreachable } from "treestep/request";
import { inspect, outline, sifted, upload } from "treestep/table/api";
import { columnTable, firstRows } from "treestep/table/columns";
import { readAnew, withTarget } from "treestep/table/corrections";
import { formControls } from "treestep/table/form";
import { rememberTable } from "treestep/table/memory";

const CLASSES_SHOWN = 8;

/** @param {string[]} names @param {string} target @param {(name: string) => void} choose */
export const targetChoice = (names, target, choose) =>
  html`<select @change=${(/** @type {any} */ event) => choose(event.target.value)}>
    ${names.includes(target) ? nothing : html`<option .selected=${live(true)} disabled>${target}</option>`}
    ${names.map((name) => html`<option value=${name} .selected=${live(name === target)}>${name}</option>`)}
  </select>`;

/** @param {Inspection} found */
function summary({ rows, columns, classes }) {
  const more = classes.length - CLASSES_SHOWN;
  return html`<p class="summary">
    <span>${plural(rows, "row")}, ${plural(columns.length, "column")}</span>
    ${classes.length ? nothing : html`<span class="muted">The target is a number, so each leaf predicts a mean.</span>`}
    ${classes
      .slice(0, CLASSES_SHOWN)
      .map(
        (item, at) =>
          html`<span>${swatch(at)} <bdi class="clip">${item.label}</bdi> <span class="muted">(${count(item.count)})</span></span>`,
      )}
    ${more > 0 ? html`<span class="muted">and ${more} more</span>` : nothing}
  </p>`;
}

/** @param {Outline} outline */
function refusedContent({ names, first_rows, lines }) {
  if (!names.length && !lines.length) return nothing;
  const table = names.length
    ? html`<thead><tr>${names.map((name) => html`<th scope="col"><div class="clip">${name}</div></th>`)}</tr></thead>
        <tbody>${firstRows(first_rows, () => "")}</tbody>`
    : html`<tbody class="lines">${lines.map((line, at) => html`<tr><th scope="row">${at + 1}</th><td>${line}</td></tr>`)}</tbody>`;
  return html`<div class="sheet" tabindex="0" role="region" aria-label="The start of the file"><table>${table}</table></div>`;
}

/** Preview a new file, or with none the table on show. @param {Explorer} explorer @param {File} [file] */
export function openPreview(explorer, file) {
  // Checked here too, so that a huge file is never sent.
  if (file && file.size > config.mostBytes) {
    const limit = `${config.mostBytes / 2 ** 20} MB`;
    explorer.act.say(
      `${file.name} is larger than the limit of ${limit}. Save fewer rows or columns.`,
      "error",
    );
    return;
  }
  let table = file ? "" : explorer.state.link.table;
  let settings = file ? {} : sifted(explorer.state.link.settings, true);
  /** @type {Inspection | undefined} */
  let found;
  /** @type {Outline | undefined} */
  let refused;
  let problem = "";
  let phase = "";
  let control = new AbortController();
  const title = file?.name ?? explorer.state.scene.table.name;
  const dialog = openDialog(explorer.root, { title, width: "76rem", onClose: () => control.abort() });
  dialog.element.classList.add("table-preview");

  /** @param {Corrections} next @param {Watch} watch */
  async function read(next, watch) {
    if (table || !file) return inspect(table, next, watch);
    const stored = await upload(file, next, watch);
    table = stored.id;
    return stored;
  }

  /** A correction that is refused leaves the last good reading in force. @param {Corrections} next */
  async function correct(next) {
    control.abort();
    control = new AbortController();
    const { signal } = control;
    const first = !found;
    /** @param {Progress} progress */
    const onProgress = (progress) => {
      phase = progress.phase;
      draw();
    };
    dialog.element.ariaBusy = "true";
    if (first) onProgress({ phase: "Reading the table", fraction: null });
    try {
      found = await read(next, { signal, onProgress });
      [settings, problem, refused] = [next, "", undefined];
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal || error instanceof Unreachable)) throw error;
      problem = error.message;
      if (first && file)
        [settings, refused] = [next, await outline(file, next, { signal }).catch(() => undefined)];
    }
    [phase, dialog.element.ariaBusy] = ["", null];
    draw();
    if (first && found)
      /** @type {HTMLElement} */ (dialog.body.querySelector(".primary")).focus({ preventScroll: true });
  }

  function grow() {
    if (!found || dialog.element.ariaBusy) return;
    dialog.close();
    if (!file) return readAnew(explorer, settings);
    rememberTable({ table, name: found.name, rows: found.rows, settings });
    void explorer.act.openTable(table, settings);
  }

  function controls() {
    if (!found && !refused?.names.length && !refused?.lines.length && !Object.keys(settings).length)
      return nothing;
    const names = found?.columns.map(({ name }) => name) ?? refused?.names ?? [];
    const target = found?.target ?? settings.target?.[0] ?? "choose a column";
    const dates = Boolean(found?.columns.some((column) => column.dates));
    const form = found?.form ?? refused?.form ?? null;
    return html`<div class="corrections">
      ${names.length ? html`<label class="predict">Predict ${targetChoice(names, target, (name) => correct(withTarget(settings, name)))}</label>` : nothing}
      ${formControls({ form, dates, edited: Boolean(found?.edited) }, settings, correct)}
    </div>`;
  }

  function draw() {
    dialog.draw(html`
      <div role="alert">${problem ? html`<p class="notice bad">${problem}</p>` : nothing}</div>
      ${found ? summary(found) : nothing} ${controls()}
      ${found ? columnTable({ found, settings, correct }) : refused ? refusedContent(refused) : nothing}
      ${found?.notes.length ? html`<ul class="notes" aria-label="Notes">${found.notes.map((note) => html`<li>${note}</li>`)}</ul>` : nothing}
      <div class="actions">
        <span role="status" class="muted">${phase ? html`<progress aria-label=${phase}></progress> ${phase}…` : nothing}</span>
        <button type="button" @click=${dialog.close}>${problem && !found ? "Close" : "Cancel"}</button>
        ${found ? html`<button type="button" class="primary" @click=${grow}>Grow the tree</button>` : nothing}
      </div>
    `);
  }

  void correct(settings);
}
