// Quick check: a grid of counts, branches by classes, worked out under every criterion.

import { html, live, nothing } from "lit-html";
import { swatch } from "treestep/core/palette";
import { request } from "treestep/core/request";
import { LatestRequest, practiceConfig, practiseOn } from "treestep/pages/practice/requests";
import { workingTemplate } from "treestep/panels/working/panel";
import { inputValue } from "treestep/ui/dom";
import { icon } from "treestep/ui/icons";

const EXAMPLE = "2 3;4 0;3 2";
/** @type {Record<string, string>} */
const BASES = { 2: "log₂", e: "ln", 10: "log₁₀" };
const PAUSE_MS = 150;

const letter = (/** @type {number} */ at) => String.fromCharCode(65 + at);

/** A link's counts, cut or padded to a grid that can be shown. @param {string} text */
function gridOf(text) {
  const lines = text.split(";", practiceConfig.most.branches).map((line) => line.trim().split(/\s+/));
  const length = Math.min(Math.max(lines[0].length, 2), practiceConfig.most.classes);
  return lines.map((line) => Array.from({ length }, (_, at) => line[at] ?? ""));
}

/** @implements {Coach} */
class QuickCoach {
  #timer = 0;

  /** @param {Explorer} explorer @param {() => void} redraw */
  constructor(explorer, redraw) {
    const { view } = explorer.state.link;
    this.explorer = explorer;
    this.grid = gridOf(view.counts ?? EXAMPLE);
    this.base = Object.hasOwn(BASES, view.base) ? view.base : "2";
    /** @type {LatestRequest<QuickCheck>} */
    this.latest = new LatestRequest(redraw);
    /** @type {LatestRequest<boolean>} */
    this.handover = new LatestRequest(redraw);
    this.#ask();
  }

  get #counts() {
    return this.grid.map((line) => line.map((text) => text.replace(/[\s;]/g, "") || "0").join(" ")).join(";");
  }

  /** @returns {Promise<QuickCheck>} */
  #fetch() {
    return request("practice/counts", { counts: this.#counts, log_base: this.base });
  }

  #ask() {
    this.handover.forget();
    this.latest.ask(this.#fetch(), () => this.#ask());
  }

  /** The criterion whose working is on show. @param {QuickCheck} checked */
  #chosen({ criteria }) {
    return criteria.find(({ id }) => id === this.explorer.state.link.view.criterion) ?? criteria[0];
  }

  get started() {
    const { counts, criterion } = this.explorer.state.link.view;
    return Boolean(counts || criterion);
  }

  /** The grid is worked out afresh, since the reply on show may be from before the last key. @param {string} mode */
  continueIn(mode) {
    clearTimeout(this.#timer);
    const opening = this.#fetch().then((checked) => {
      const settings = { ...checked.settings, ...this.#chosen(checked).settings };
      return practiseOn(this.explorer, "Counts", { csv: checked.csv, settings }, mode);
    });
    this.handover.ask(opening, () => this.continueIn(mode));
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
        @input=${(/** @type {Event} */ event) => this.#edit(() => line.splice(at, 1, inputValue(event)))} /></span></td>`;
    return html`<div class="sideways"><table class="cells">
      <thead><tr><th scope="col">Class</th>${this.grid[0].map((_, at) => html`<th scope="col">${swatch(at)} ${letter(at)}</th>`)}</tr></thead>
      <tbody>${this.grid.map((line, row) => html`<tr><th scope="row">Branch ${row + 1}</th>${line.map((_, at) => box(line, row, at))}</tr>`)}</tbody>
      <tfoot><tr><th scope="row">Before the split</th>${this.grid[0].map((_, at) => html`<td>${this.latest.reply?.totals[at] ?? "–"}</td>`)}</tr></tfoot>
    </table></div>`;
  }

  /** @param {QuickCheck} checked */
  #results(checked) {
    const chosen = this.#chosen(checked).id;
    /** @param {QuickCheck["criteria"][number]} criterion */
    const line = ({ id, name, before, after, score }) =>
      html`<tr class=${id === chosen ? "chosen" : ""}>
        <th scope="row"><button type="button" class="plain" aria-pressed=${id === chosen} @click=${() => this.explorer.act.changeView({ criterion: id })}>${name}</button></th>
        <td class="number">${before}</td><td class="number">${after}</td><td class="number"><b>${score}</b></td>
      </tr>`;
    const heads = ["Before", "Weighted", "Gain or ratio"].map(
      (text) => html`<th scope="col" class="number">${text}</th>`,
    );
    return html`<div class="sideways"><table class="data criteria">
      <thead><tr><th scope="col">Criterion</th>${heads}</tr></thead><tbody>${checked.criteria.map(line)}</tbody>
    </table></div>`;
  }

  view() {
    const [branches, classes, checked] = [this.grid.length, this.grid[0].length, this.latest.reply];
    const base = (/** @type {string} */ id) =>
      html`<button type="button" aria-pressed=${id === this.base} @click=${() => this.#edit(() => (this.base = id))}>${BASES[id]}</button>`;
    const shown = checked && this.#chosen(checked);
    return html`<section class="card"><div class="coach-body">
        <h2>How many rows of each class go down each branch?</h2>
        ${this.#table()}
        <div class="chips">
          ${this.#stepper("Branches", branches, 1, practiceConfig.most.branches, (count) => this.#resize(count, classes))}
          ${this.#stepper("Classes", classes, 2, practiceConfig.most.classes, (count) => this.#resize(branches, count))}
        </div>
        ${this.latest.notice}${checked ? this.#results(checked) : nothing}
        <div class="titled">
          <div class="segmented" role="group" aria-label="Logarithm">${["2", "e", "10"].map(base)}</div>
          ${checked && branches > 1 ? html`<button type="button" data-once @click=${() => this.continueIn("check")}>Mark my working</button>` : nothing}
        </div>
        ${this.handover.notice}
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
  start: (explorer, redraw) => new QuickCoach(explorer, redraw),
};
