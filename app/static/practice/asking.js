// A coach's questions to the server. Only the latest answer counts, and a refusal is shown in place.

import { html, nothing } from "lit-html";
import { config } from "treestep/config";
import { changed } from "treestep/link";
import { Refusal, request, Unreachable } from "treestep/request";
import { upload } from "treestep/table/api";

/** @type {PracticeConfig} */
export const offered = JSON.parse(document.querySelector("[data-treestep-practice]")?.textContent ?? "{}");

/** The address of a route that needs no table. @param {string} route @param {Record<string, string>} params */
export const routeTo = (route, params) => `${config.root}api/${route}?${new URLSearchParams(params)}`;

/** @template T */
export class Asker {
  /** @type {T | null} */
  reply = null;
  problem = "";
  busy = false;
  #turn = 0;
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** The reply, or null if it was refused or overtaken. @param {Promise<T>} coming */
  async ask(coming) {
    const turn = ++this.#turn;
    this.busy = true;
    this.#redraw();
    const [reply, problem] = await coming.then(
      (reply) => /** @type {const} */ ([reply, ""]),
      (error) => /** @type {const} */ ([null, explain(error)]),
    );
    if (turn !== this.#turn) return null;
    Object.assign(this, { reply, problem, busy: false });
    this.#redraw();
    return reply;
  }

  /** @param {string} route @param {Record<string, string>} params */
  fetch(route, params) {
    return this.ask(request(routeTo(route, params)));
  }

  forget() {
    this.#turn += 1;
    Object.assign(this, { reply: null, problem: "", busy: false });
  }

  get notice() {
    return this.problem ? html`<p class="notice bad" role="alert">${this.problem}</p>` : nothing;
  }
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof Unreachable) return "The server is not answering. Try again in a moment.";
  if (error instanceof Refusal) return error.message;
  throw error;
}

/**
 * Store a table that the server made, and start a kind of practice on it.
 * @param {Explorer} explorer @param {string} name @param {{ csv: string, settings: Link["settings"] }} made @param {string} mode
 */
export async function practiseOn({ state, act }, name, { csv, settings }, mode) {
  const { id } = await upload(new File([csv], name), settings, {});
  // The exercise or the counts stay in the link, so that the student can come back to them.
  const view = changed(state.link.view, { mode, x: "", y: "", auto: "" });
  return act.open({ table: id, settings, step: 1, view });
}
