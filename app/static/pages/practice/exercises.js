// Exercises: a seeded table to solve on the screen, or a sheet and a key for each student of a class.

import { html, keyed, live, nothing } from "lit-html";
import { request, requestFile } from "treestep/core/request";
import { Asker, offered, practiseOn } from "treestep/pages/practice/asking";
import { STATUSES } from "treestep/pages/practice/marks";
import { typedIn } from "treestep/pages/practice/picker";
import { draftOf, keepDraft, record, resultOf } from "treestep/pages/progress";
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
class Exercising {
  #order = { seed: "", property: "" };
  #variants = CLASS_SIZE;
  /** By task. @type {Record<string, string>} */
  #typed = {};
  /** What the marks on show were given for. @type {Record<string, string>} */
  #marked = {};

  /** @param {Explorer} explorer @param {() => void} redraw */
  constructor(explorer, redraw) {
    this.explorer = explorer;
    this.redraw = redraw;
    /** @type {Asker<Exercise>} */
    this.asker = new Asker(redraw);
    /** @type {Asker<boolean>} */
    this.leaving = new Asker(redraw);
    /** @type {Asker<void>} */
    this.download = new Asker(redraw);
  }

  get #subject() {
    return `${this.#order.property} ${this.#order.seed}`;
  }

  /** @param {State} state */
  settle({ link: { view } }) {
    const [first] = Object.keys(offered.properties);
    const { seed, property = first } = view;
    if (!seed) return this.explorer.act.changeView({ seed: anySeed() });
    if (seed === this.#order.seed && property === this.#order.property) return;
    this.#order = { seed, property };
    [this.#typed, this.#marked] = [draftOf(this.#subject), {}];
    this.#open();
  }

  #open() {
    this.leaving.forget();
    this.asker.ask(request("exercise", this.#order), { again: () => this.#open() });
  }

  get started() {
    return Boolean(this.asker.reply) && Object.values(this.#typed).some(Boolean);
  }

  /** @param {string} mode */
  carryTo(mode) {
    const exercise = this.asker.reply;
    if (!exercise) return;
    const opening = practiseOn(this.explorer, `${exercise.title} ${this.#order.seed}`, exercise, mode);
    this.leaving.ask(opening, { again: () => this.carryTo(mode) });
  }

  async #check() {
    // Until a new exercise has come, the one on show is another seed's.
    if (this.asker.busy) return;
    const answers = { ...this.#typed };
    const marking = request("exercise", { ...this.#order, answers: JSON.stringify(answers) });
    const marked = await this.asker.ask(marking, { again: () => this.#check(), keep: true });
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
      this.#typed[at] = typedIn(event);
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
        ${this.asker.notice}${this.leaving.notice}
        <button type="button" data-once title="Open this table in Check my working" @click=${() => this.carryTo("check")}>Work on it, with hints</button>
        <button class="primary" data-once>Check</button>
      </div>`;
  }

  #forClass() {
    const count = Number(this.#variants);
    const valid = Number.isInteger(count) && count >= 1 && count <= offered.most.variants;
    const params = { ...this.#order, variants: this.#variants };
    const resize = (/** @type {Event} */ event) => {
      this.#variants = typedIn(event);
      this.redraw();
    };
    /** @param {string} label @param {() => Promise<void>} get */
    const button = (label, get) => {
      /** @type {() => unknown} */
      const start = () => this.download.ask(get(), { again: start });
      return html`<button type="button" data-once @click=${start}>${label}</button>`;
    };
    const print = (/** @type {string} */ paper) => () => openInTab("exercise/print", { ...params, paper });
    const saveAll = () => requestFile("exercise/files", params).then((file) => saveBlob(file, file.name));
    const links = html`<div class="chips" aria-busy=${this.download.busy}>${button("Sheets to print", print("sheet"))}${button("Keys to print", print("key"))}
      ${button("Download all", saveAll)}</div>`;
    return html`<h3>For a class</h3>
      <label class="field">Students, a table each
        <input type="number" min="1" max=${offered.most.variants} .value=${live(this.#variants)} @input=${resize} /></label>
      ${this.download.notice}${valid ? links : html`<p class="notice warn">Give a whole number from 1 to ${offered.most.variants}.</p>`}
      <p class="muted small">The download has the tables as CSV, and the sheets and worked keys as HTML, LaTeX and Markdown. Only the keys show the seed.</p>`;
  }

  view() {
    const { act } = this.explorer;
    const { reply, notice } = this.asker;
    const choice = (/** @type {string} */ property) =>
      html`<button type="button" class="menu-item" aria-pressed=${property === this.#order.property}
        @click=${() => act.changeView({ property })}>${offered.properties[property].title}<small>${offered.properties[property].about}</small></button>`;
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#check();
    };
    return html`<section class="card"><div class="coach-body">
        <h2>What should the table show?</h2>
        <div class="properties">${Object.keys(offered.properties).map(choice)}</div>
        <div class="sentence-form">
          <label>Seed <input inputmode="numeric" autocomplete="off" .value=${this.#order.seed}
            @change=${(/** @type {Event} */ event) => act.changeView({ seed: typedIn(event).trim() })} /></label>
          <button type="button" data-once @click=${() => act.changeView({ seed: anySeed() })}>New table</button>
        </div>
        ${reply ? this.#forClass() : notice}
      </div></section>
      <form class="card wide" @submit=${submit}>${reply && this.#sheet(reply)}</form>`;
  }
}

/** @type {PracticeKind} */
export default {
  id: "exercises",
  title: "Exercises",
  panels: () => [],
  start: (explorer, redraw) => new Exercising(explorer, redraw),
};
