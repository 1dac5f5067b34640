// Choosing a split of one node: a column, and perhaps a threshold or a group of its categories.

import { html, live, nothing } from "lit-html";
import { cell } from "treestep/core/format";
import { scopeOf } from "treestep/panels/space/scope";
import { inputValue } from "treestep/ui/dom";
import { icon } from "treestep/ui/icons";

const MOST_BUTTONS = 12;

export class Picker {
  /** @type {number | null} */
  column = null;
  /** A threshold as typed, or a JSON list of categories. Empty leaves the cut to the algorithm. */
  cut = "";
  #explorer;
  #onPick;

  /** @param {Explorer} explorer @param {() => void} onPick */
  constructor(explorer, onPick) {
    this.#explorer = explorer;
    this.#onPick = onPick;
  }

  /** The parameters for the API. */
  get params() {
    return { node: this.#explorer.state.step.node, column: this.column ?? 0, cut: this.cut || "best" };
  }

  clear() {
    [this.column, this.cut] = [null, ""];
  }

  /** @param {number} column @param {string} [cut] */
  pick(column, cut = "") {
    [this.column, this.cut] = [column, cut];
    const { state, act } = this.#explorer;
    const axes = scopeOf(state).columns;
    const names = [column, axes[0]].map((at) => state.scene.features[at].name);
    if (!axes.includes(column)) act.changeView({ x: names[0], y: names[1], follow: "" });
    this.#onPick();
  }

  /** Take over a split that was chosen in a panel. @param {SceneQuestion} question */
  adopt({ column, kind, threshold, groups }) {
    const { categories } = this.#explorer.state.scene.features[column];
    const side = () => JSON.stringify(groups[0].map((code) => categories?.[code] ?? null));
    [this.column, this.cut] = [column, kind === "subset" ? side() : String(threshold ?? "")];
  }

  /** @param {string} legend @param {(column: number) => boolean} [done] Which columns to tick. */
  view(legend, done = () => false) {
    const { detail } = this.#explorer.state;
    const offers = detail?.candidates.toSorted((a, b) => a.column - b.column) ?? [];
    const chosen = offers.find(({ column }) => column === this.column);
    return html`<fieldset class="picker">
      <legend>${legend}</legend>
      ${offers.length > MOST_BUTTONS ? this.#list(offers, legend) : this.#buttons(offers, done)}
      ${chosen ? this.#cutControl(chosen) : nothing}
    </fieldset>`;
  }

  /** @param {number} column */
  #name(column) {
    return this.#explorer.state.scene.features[column].name;
  }

  /** @param {SceneCandidate[]} offers @param {(column: number) => boolean} done */
  #buttons(offers, done) {
    return html`<div class="chips">${offers.map(
      ({ column }) =>
        html`<button type="button" aria-pressed=${column === this.column} @click=${() => this.pick(column)}>
          <bdi class="clip">${this.#name(column)}</bdi>
          ${done(column) ? html`<span class="tick" role="img" aria-label="done">${icon("check")}</span>` : nothing}
        </button>`,
    )}</div>`;
  }

  /** @param {SceneCandidate[]} offers @param {string} legend */
  #list(offers, legend) {
    return html`<select aria-label=${legend} @change=${(/** @type {Event} */ event) => this.pick(Number(inputValue(event)))}>
      <option disabled .selected=${this.column === null}>Choose a column</option>
      ${offers.map(({ column }) => html`<option value=${column} .selected=${column === this.column}>${this.#name(column)}</option>`)}
    </select>`;
  }

  /** @param {SceneCandidate} candidate */
  #cutControl({ column, question }) {
    const feature = this.#explorer.state.scene.features[column];
    if (question.kind === "subset") return this.#groups(column, question.groups.flat());
    if (feature.categories) return nothing;
    if (feature.dates)
      return this.cut ? html`<p class="muted">Cut at ${cell(feature, Number(this.cut))}</p>` : nothing;
    return html`<label class="cut"><span><bdi>${feature.name}</bdi> ≤</span>
      <input aria-label="Threshold" placeholder="its best cut" autocomplete="off" .value=${live(this.cut)}
        @input=${(/** @type {Event} */ event) => (this.cut = inputValue(event))}
        @change=${(/** @type {Event} */ event) => this.pick(column, inputValue(event).trim())} />
    </label>`;
  }

  /** @param {number} column @param {number[]} codes */
  #groups(column, codes) {
    if (codes.length <= 2 || codes.length > MOST_BUTTONS) return nothing;
    const { categories } = this.#explorer.state.scene.features[column];
    /** @type {(string | null)[]} */
    const side = JSON.parse(this.cut || "[]");
    const box = (/** @type {string | null} */ label) => {
      const next = side.includes(label) ? side.filter((other) => other !== label) : [...side, label];
      // With every category on one side there would be no split.
      const full = next.length === codes.length;
      return html`<label><input type="checkbox" .checked=${live(side.includes(label))} ?disabled=${full}
        @change=${() => this.pick(column, next.length ? JSON.stringify(next) : "")} /><bdi>${label ?? "missing"}</bdi></label>`;
    };
    const labels = codes.toSorted((a, b) => a - b).map((code) => categories?.[code] ?? null);
    return html`<div class="cut" role="group" aria-label="Categories on one side">
      <span class="muted">${side.length ? "One side:" : "Its best grouping, or tick one side:"}</span>${labels.map(box)}
    </div>`;
  }
}
