// Quick check: a grid of counts, branches by classes, worked out under every criterion.

import { html, live, nothing } from "lit-html";
import { icon } from "treestep/icons";
import { swatch } from "treestep/palette";
import { workingTemplate } from "treestep/panels/working";
import { Asker, offered, practiseOn } from "treestep/practice/asking";
import { typedIn } from "treestep/practice/picker";

const EXAMPLE = "2 3;4 0;3 2";
/** @type {Record<string, string>} */
const BASES = { 2: "log₂", e: "ln", 10: "log₁₀" };
const PAUSE_MS = 150;

const letter = (/** @type {number} */ at) => String.fromCharCode(65 + at);

/** A link's counts, cut or padded to a grid that can be shown. @param {string} text */
function gridOf(text) {
  const lines = text.split(";", offered.most.branches).map((line) => line.trim().split(/\s+/));
  const length = Math.min(Math.max(lines[0].length, 2), offered.most.classes);
  return lines.map((line) => Array.from({ length }, (_, at) => line[at] ?? ""));
}

/** @implements {Coach} */
class Quick {
  #criterion = 0;
  #timer = 0;

  /** @param {Explorer} explorer @param {() => void} redraw */
  constructor(explorer, redraw) {
    const { view } = explorer.state.link;
    this.explorer = explorer;
    this.redraw = redraw;
    this.grid = gridOf(view.counts ?? EXAMPLE);
    this.base = Object.hasOwn(BASES, view.base) ? view.base : "2";
    /** @type {Asker<QuickCheck>} */
    this.asker = new Asker(redraw);
    /** @type {Asker<boolean>} */
    this.leaving = new Asker(redraw);
    this.#ask();
  }

  get #counts() {
    return this.grid.map((line) => line.map((text) => text.replace(/[\s;]/g, "") || "0").join(" ")).join(";");
  }

  #ask() {
    this.asker.fetch("practice/counts", { counts: this.#counts, log_base: this.base });
  }

  /** @param {() => void} change */
  #edit(change) {
    change();
    this.explorer.act.changeView({ counts: this.#counts, base: this.base === "2" ? "" : this.base });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ask(), PAUSE_MS);
  }

  /** @param {number} branches @param {number} classes */
  #resize(branches, classes) {
    const line = (/** @type {number} */ row) =>
      Array.from({ length: classes }, (_, at) => this.grid[row]?.[at] ?? "");
    this.#edit(() => (this.grid = Array.from({ length: branches }, (_, row) => line(row))));
  }

  /** @param {string} title @param {number} value @param {number} least @param {number} most @param {(value: number) => void} set */
  #stepper(title, value, least, most, set) {
    const name = title.toLowerCase();
    return html`<div class="stepper" role="group" aria-label=${title}><span>${title}</span>
      <button type="button" aria-label="Fewer ${name}" aria-disabled=${value <= least} @click=${() => value > least && set(value - 1)}>${icon("minus")}</button>
      <button type="button" aria-label="More ${name}" aria-disabled=${value >= most} @click=${() => value < most && set(value + 1)}>${icon("plus")}</button>
    </div>`;
  }

  #table() {
    /** @param {string[]} line @param {number} row @param {number} at */
    const box = (line, row, at) =>
      html`<td><span class="box"><input aria-label="Branch ${row + 1}, class ${letter(at)}" inputmode="decimal" placeholder="0"
        autocomplete="off" maxlength="20" .value=${live(line[at])}
        @focus=${(/** @type {Event} */ { target }) => /** @type {HTMLInputElement} */ (target).select()}
        @input=${(/** @type {Event} */ event) => this.#edit(() => line.splice(at, 1, typedIn(event)))} /></span></td>`;
    return html`<div class="sideways"><table class="cells">
      <thead><tr><th scope="col">Class</th>${this.grid[0].map((_, at) => html`<th scope="col">${swatch(at)} ${letter(at)}</th>`)}</tr></thead>
      <tbody>${this.grid.map((line, row) => html`<tr><th scope="row">Branch ${row + 1}</th>${line.map((_, at) => box(line, row, at))}</tr>`)}</tbody>
      <tfoot><tr><th scope="row">Before the split</th>${this.grid[0].map((_, at) => html`<td>${this.asker.reply?.totals[at] ?? "–"}</td>`)}</tr></tfoot>
    </table></div>`;
  }

  /** @param {QuickCheck} checked */
  #results({ criteria }) {
    /** @param {QuickCheck["criteria"][number]} criterion @param {number} at */
    const line = ({ name, before, after, score }, at) =>
      html`<tr class=${at === this.#criterion ? "chosen" : ""}>
        <th scope="row"><button type="button" class="plain" aria-pressed=${at === this.#criterion} @click=${() => this.#show(at)}>${name}</button></th>
        <td class="number">${before}</td><td class="number">${after}</td><td class="number"><b>${score}</b></td>
      </tr>`;
    const heads = ["Before", "Weighted", "Gain or ratio"].map(
      (text) => html`<th scope="col" class="number">${text}</th>`,
    );
    return html`<div class="sideways"><table class="data criteria">
      <thead><tr><th scope="col">Criterion</th>${heads}</tr></thead><tbody>${criteria.map(line)}</tbody>
    </table></div>`;
  }

  /** @param {number} criterion */
  #show(criterion) {
    this.#criterion = criterion;
    this.redraw();
  }

  view() {
    const [branches, classes, checked] = [this.grid.length, this.grid[0].length, this.asker.reply];
    const base = (/** @type {string} */ id) =>
      html`<button type="button" aria-pressed=${id === this.base} @click=${() => this.#edit(() => (this.base = id))}>${BASES[id]}</button>`;
    const shown = checked?.criteria[this.#criterion];
    const mark = () => checked && this.leaving.ask(practiseOn(this.explorer, "Counts", checked, "check"));
    return html`<section class="card"><div class="coach-body">
        <h2>How many rows of each class go down each branch?</h2>
        ${this.#table()}
        <div class="chips">
          ${this.#stepper("Branches", branches, 1, offered.most.branches, (count) => this.#resize(count, classes))}
          ${this.#stepper("Classes", classes, 2, offered.most.classes, (count) => this.#resize(branches, count))}
        </div>
        ${this.asker.notice}${checked ? this.#results(checked) : nothing}
        <div class="titled">
          <div class="segmented" role="group" aria-label="Logarithm">${["2", "e", "10"].map(base)}</div>
          ${checked && branches > 1 ? html`<button type="button" @click=${mark}>Mark my working</button>` : nothing}
        </div>
        ${this.leaving.notice}
      </div></section>
      <section class="card wide"><div class="coach-body" tabindex="0" role="group" aria-label="Working">
        ${shown ? html`<h2>${shown.name}, in full</h2><div class="in-order">${workingTemplate(shown.working)}</div>` : html`<p class="empty">The working appears here.</p>`}
      </div></section>`;
  }
}

/** @type {PracticeKind} */
export default {
  id: "quick",
  title: "Quick check",
  panels: () => [],
  start: (explorer, redraw) => new Quick(explorer, redraw),
};
