// The arithmetic behind the step, as it would be written in an exam.

import { html, nothing, render } from "lit-html";
import { rich } from "treestep/core/format";
import { isScoringStep } from "treestep/core/guessing";
import { detailRequest } from "treestep/core/state";
import { nextStop } from "treestep/core/timeline";
import { createPages } from "treestep/panels/working/pages";
import { div } from "treestep/ui/dom";
import { maths } from "treestep/ui/maths";
import { magnification } from "treestep/ui/size";

/** @param {string} tex */
const typesetLine = (tex) => html`<div class="line">${maths(tex)}</div>`;
/** @param {string} tex */
const emptyLine = (tex) => html`<div class="line" data-tex=${tex}></div>`;

/** @param {Working[number]} block @param {typeof typesetLine} line */
const blockTemplate = ({ title, tex, note, key }, line) =>
  html`<section class=${key ? "block key" : "block"}>
    <h2>${rich(title)}</h2>
    ${tex.map(line)}
    ${note ? html`<p>${note}</p>` : nothing}
  </section>`;

/** @param {Working} working */
export function workingTemplate(working, line = typesetLine) {
  if (!working.length) return html`<p class="empty">This step needs no arithmetic.</p>`;
  const more = working.some(({ key }) => key) && working.some(({ key }) => !key);
  return html`<div class="working">
    ${more ? html`<p class="in-full" aria-hidden="true">Where these numbers come from</p>` : nothing}
    ${working.map((block) => blockTemplate(block, line))}
  </div>`;
}

/** The answer is the last formula of the key block. @param {HTMLElement} body @param {HTMLElement} page */
function showAnswer(body, page) {
  const answer = [...page.querySelectorAll(".key .line")].at(-1);
  const beyond = (answer?.getBoundingClientRect().bottom ?? 0) - body.getBoundingClientRect().bottom;
  body.scrollTo(0, answer ? body.scrollTop + beyond / magnification(body) + 4 : 0);
}

/** @type {Working} */
const NO_WORKING = [];
const CONCEALED = html`<p class="empty">The working is hidden until the guess is in.</p>`;

/** @type {Panel} */
export default {
  id: "working",
  title: "Working",
  card: "working",
  order: 10,
  subject: "any",
  mount(body, _controls, explorer) {
    const notice = body.appendChild(div("working-notice"));
    const pages = createPages(
      body,
      (working) => workingTemplate(working, emptyLine),
      (page) => queueMicrotask(() => showAnswer(body, page)),
    );
    return {
      draw({ detail, index, step, trial, trying, concealed }) {
        body.ariaBusy = String(!detail);
        if (concealed && (trying || isScoringStep(step))) {
          pages.clear();
          return void render(CONCEALED, notice);
        }
        if (!detail) return;
        render(nothing, notice);
        pages.show((trying && trial ? trial.working : detail.working[index]) ?? NO_WORKING);
      },
      prepare({ link, scene, index, concealed }) {
        const neighbours = /** @type {const} */ ([1, -1]).flatMap((direction) => {
          const at = nextStop(scene, link, index, direction);
          /** @type {NodeDetail | undefined} */
          const detail = explorer.source.peek(link, ...detailRequest(scene, at));
          return detail?.working[at] ? [detail.working[at]] : [];
        });
        pages.expect(concealed ? [] : neighbours);
      },
    };
  },
};
