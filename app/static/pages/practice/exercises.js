// Exercises: a seeded table to solve on the screen, or a sheet and a key for each student of a class.

import { html, keyed, live, nothing } from "lit-html";
import { request, requestFile } from "treestep/core/request";
import { STATUSES } from "treestep/pages/practice/marks";
import { LatestRequest, practiceConfig, practiseOn } from "treestep/pages/practice/requests";
import { draftOf, keepDraft, record, resultOf } from "treestep/pages/progress";
import { inputValue, onSubmit } from "treestep/ui/dom";
import { openInTab, saveBlob } from "treestep/ui/download";

const CLASS_SIZE = "30";
/** Short enough to read out, and too many to try one by one for the key. */
const SEEDS_DRAWN = 1_000_000;

const anySeed = () => String(1 + Math.floor(Math.random() * SEEDS_DRAWN));

/** @param {Exercise["table"]} table */
const rowsOf = ({ header, rows }) =>
  html`<div class="sideways" tabindex="0" role="group" aria-label="The table"><table class="data">
    <thead><tr>${header.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map((text) => html`<td>${text}</td>`)}</tr>`)}</tbody>
  </table></div>`;

/** @implements {Coach} */
class ExerciseCoach {
  #spec = { seed: "", property: "" };
  #variants = CLASS_SIZE;
  /** By task. @type {Record<string, string>} */
  #typed = {};
  /** What the marks on show were given for. @type {Record<string, string>} */
  #marked = {};

  /** @param {Explorer} explorer @param {() => void} redraw */
  constructor(explorer, redraw) {
    this.explorer = explorer;
    this.redraw = redraw;
    /** @type {LatestRequest<Exercise>} */
    this.latest = new LatestRequest(redraw);
    /** @type {LatestRequest<boolean>} */
    this.handover = new LatestRequest(redraw);
    /** @type {LatestRequest<void>} */
    this.download = new LatestRequest(redraw);
  }

  get #subject() {
    return `${this.#spec.property} ${this.#spec.seed}`;
  }

  /** @param {State} state */
  sync({ link: { view } }) {
    const [first] = Object.keys(practiceConfig.properties);
    const { seed, property = first } = view;
    if (!seed) return this.explorer.act.changeView({ seed: anySeed() });
    if (seed === this.#spec.seed && property === this.#spec.property) return;
    this.#spec = { seed, property };
    [this.#typed, this.#marked] = [draftOf(this.#subject), {}];
    this.#open();
  }

  #open() {
    this.handover.forget();
    this.latest.ask(request("exercise", this.#spec), () => this.#open());
  }

  get started() {
    return Boolean(this.latest.reply) && Object.values(this.#typed).some(Boolean);
  }

  /** @param {string} mode */
  continueIn(mode) {
    const exercise = this.latest.reply;
    if (!exercise) return;
    const opening = practiseOn(this.explorer, `${exercise.title} ${this.#spec.seed}`, exercise, mode);
    this.handover.ask(opening, () => this.continueIn(mode));
  }

  async #check() {
    // Until a new exercise has come, the one on show is another seed's.
    if (this.latest.busy) return;
    const answers = { ...this.#typed };
    const marking = request("exercise", { ...this.#spec, answers: JSON.stringify(answers) });
    const marked = await this.latest.ask(marking, () => this.#check(), { keep: true });
    if (!marked) return;
    this.#marked = answers;
    if (marked.tasks.every(({ right }) => right)) record("exercise", this.#subject);
    this.redraw();
  }

  /** @param {Exercise["tasks"][number]} task @param {number} at */
  #task({ text, label, choices, right, key }, at) {
    const typed = this.#typed[at] ?? "";
    const status = right === null || this.#marked[at] !== typed ? null : right ? "right" : "wrong";
    const write = (/** @type {Event} */ event) => {
      this.#typed[at] = inputValue(event);
      keepDraft(this.#subject, this.#typed);
      this.redraw();
    };
    const control = choices.length
      ? html`<select @change=${write}>${["", ...choices].map((choice) => html`<option value=${choice} .selected=${choice === typed}>${choice || "Choose"}</option>`)}</select>`
      : html`<input autocomplete="off" maxlength="40" .value=${live(typed)} @input=${write} />`;
    return html`<li><p>${text}</p>
      <div class="sentence-form"><label>${label} ${control}</label>
        <span role="status">${status ? html`<span class="badge ${STATUSES[status][2]}">${STATUSES[status][1]}</span>` : nothing}</span></div>
      ${status === "wrong" ? html`<details><summary>Show the answer</summary><p>${key}</p></details>` : nothing}
    </li>`;
  }

  /** @param {Exercise} exercise */
  #sheet(exercise) {
    const { title, story, table, tasks } = exercise;
    return html`<div class="coach-body">
        <h2>${title} ${resultOf("exercise", this.#subject) ? html`<span class="badge good">Solved</span>` : nothing}</h2>
        <p class="muted">${story}</p>
        <div class="exercise">${rowsOf(table)}${keyed(this.#subject, html`<ol>${tasks.map((task, at) => this.#task(task, at))}</ol>`)}</div>
      </div>
      <div class="coach-foot">
        ${this.latest.notice}${this.handover.notice}
        <button type="button" data-once title="Open this table in Check my working" @click=${() => this.continueIn("check")}>Work on it, with hints</button>
        <button class="primary" data-once>Check</button>
      </div>`;
  }

  #forClass() {
    const count = Number(this.#variants);
    const valid = Number.isInteger(count) && count >= 1 && count <= practiceConfig.most.variants;
    const params = { ...this.#spec, variants: this.#variants };
    const resize = (/** @type {Event} */ event) => {
      this.#variants = inputValue(event);
      this.redraw();
    };
    /** @param {string} label @param {() => Promise<void>} get */
    const button = (label, get) => {
      /** @type {() => unknown} */
      const start = () => this.download.ask(get(), start);
      return html`<button type="button" data-once @click=${start}>${label}</button>`;
    };
    const print = (/** @type {string} */ paper) => () => openInTab("exercise/print", { ...params, paper });
    const saveAll = () => requestFile("exercise/files", params).then((file) => saveBlob(file, file.name));
    const links = html`<div class="chips" aria-busy=${this.download.busy}>${button("Sheets to print", print("sheet"))}${button("Keys to print", print("key"))}
      ${button("Download all", saveAll)}</div>`;
    return html`<h3>For a class</h3>
      <label class="field">Students, a table each
        <input type="number" min="1" max=${practiceConfig.most.variants} .value=${live(this.#variants)} @input=${resize} /></label>
      ${this.download.notice}${valid ? links : html`<p class="notice warn">Give a whole number from 1 to ${practiceConfig.most.variants}.</p>`}
      <p class="muted small">The download has the tables as CSV, and the sheets and worked keys as HTML, LaTeX and Markdown. Only the keys show the seed.</p>`;
  }

  view() {
    const { act } = this.explorer;
    const { reply, notice } = this.latest;
    const choice = (/** @type {string} */ property) =>
      html`<button type="button" class="menu-item" aria-pressed=${property === this.#spec.property}
        @click=${() => act.changeView({ property })}>${practiceConfig.properties[property].title}<small>${practiceConfig.properties[property].about}</small></button>`;
    return html`<section class="card"><div class="coach-body">
        <h2>What should the table show?</h2>
        <div class="properties">${Object.keys(practiceConfig.properties).map(choice)}</div>
        <div class="sentence-form">
          <label>Seed <input inputmode="numeric" autocomplete="off" .value=${this.#spec.seed}
            @change=${(/** @type {Event} */ event) => act.changeView({ seed: inputValue(event).trim() })} /></label>
          <button type="button" data-once @click=${() => act.changeView({ seed: anySeed() })}>New table</button>
        </div>
        ${reply ? this.#forClass() : notice}
      </div></section>
      <form class="card wide" @submit=${onSubmit(() => this.#check())}>${reply && this.#sheet(reply)}</form>`;
  }
}

/** @type {PracticeKind} */
export default {
  id: "exercises",
  title: "Exercises",
  panels: () => [],
  start: (explorer, redraw) => new ExerciseCoach(explorer, redraw),
};
