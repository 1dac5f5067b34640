// The explorer's one place for notes, errors and the progress of long work.

import { html, ifDefined, nothing, render } from "lit-html";
import { ApiError, Unreachable } from "treestep/core/request";
import { inMenuWords } from "treestep/core/settings/error-text";
import { div } from "treestep/ui/dom";
import { icon } from "treestep/ui/icons";

/** A note stays long enough to be read slowly. @param {string} text */
const readingTime = (text) => 4000 + 70 * text.length;

/** @param {Progress} progress @param {() => void} cancel */
export const progressToast = ({ phase, fraction }, cancel) =>
  html`<div class="toast">
    <p>${phase}…</p>
    <progress aria-label=${phase} value=${ifDefined(fraction ?? undefined)}></progress>
    <button type="button" @click=${cancel}>Cancel</button>
  </div>`;

/** @param {HTMLElement} root @param {Source} source @param {() => void} onReconnect */
export function createMessages(root, source, onReconnect) {
  const host = root.appendChild(div("messages"));
  /** @type {{ text: string, kind: "note" | "error" } | null} */
  let message = null;
  /** @type {Map<AbortController, Progress>} */
  const running = new Map();
  let offline = false;
  let timer = 0;

  function dismiss() {
    message = null;
    draw();
  }

  /** @param {"note" | "error"} kind */
  const toast = (kind) =>
    message?.kind === kind
      ? html`<div class="toast ${kind}">
          <p>${message.text}</p>
          <button type="button" class="quiet" aria-label="Dismiss" @click=${dismiss}>${icon("close")}</button>
        </div>`
      : nothing;

  /** @param {[AbortController, Progress]} work */
  const progress = ([control, latest]) => progressToast(latest, () => control.abort());

  function draw() {
    const notes = html`${toast("note")}${[...running].map(progress)}`;
    render(html`<div role="alert">${toast("error")}</div><div role="status">${notes}</div>`, host);
  }

  /** @type {Actions["say"]} */
  function say(text, kind = "note") {
    clearTimeout(timer);
    message = { text, kind };
    if (kind === "note") timer = setTimeout(dismiss, readingTime(text));
    draw();
  }

  /** Say why a request failed. Any other error is a bug, and is rethrown. @param {unknown} error */
  function report(error) {
    if (!(error instanceof ApiError || error instanceof Unreachable)) throw error;
    say(inMenuWords(error.message), "error");
    if (offline || error instanceof ApiError) return;
    offline = true;
    void source.reconnect().then(() => {
      offline = false;
      say("The server is back.");
      onReconnect();
    });
  }

  /** @template T @param {(watch: Watch) => Promise<T>} work */
  async function attempt(work, control = new AbortController()) {
    if (message?.kind === "error" && !offline) dismiss();
    /** @param {Progress} latest */
    const onProgress = (latest) => {
      running.set(control, latest);
      draw();
    };
    try {
      return await work({ signal: control.signal, onProgress });
    } catch (error) {
      if (!control.signal.aborted) report(error);
      return undefined;
    } finally {
      running.delete(control);
      draw();
    }
  }

  draw();
  return { say, report, attempt };
}
