// The arithmetic behind the step, as it would be written in an exam.

import { guard, html, nothing, render } from "lit-html";
import { magnification } from "treestep/chart/size";
import { rich } from "treestep/format";
import { tells } from "treestep/guessing";
import { maths, prepareMaths } from "treestep/maths";
import { detailRequest } from "treestep/state";

/** About the least room that a block takes. */
const [COLUMN_WIDTH, BLOCK_HEIGHT] = [400, 90];

/** @param {Working[number]} block */
const blockTemplate = ({ title, tex, note, key }) =>
  html`<section class=${key ? "block key" : "block"}>
    <h2>${rich(title)}</h2>
    ${tex.map((line) => html`<div class="line">${maths(line)}</div>`)}
    ${note ? html`<p>${note}</p>` : nothing}
  </section>`;

/** @param {Working} working */
export function workingTemplate(working) {
  if (!working.length) return html`<p class="empty">This step needs no arithmetic.</p>`;
  const more = working.some(({ key }) => key) && working.some(({ key }) => !key);
  return html`<div class="working">
    ${more ? html`<p class="in-full" aria-hidden="true">Where these numbers come from</p>` : nothing}
    ${working.map(blockTemplate)}
  </div>`;
}

/**
 * Laying out formulas is the dearest part of a step. Those that lie below the panel's edge are held back
 * until the step is painted, and then let in one a task.
 * @param {HTMLElement} body
 */
function createStagger(body) {
  let timer = 0;
  let inView = Infinity;
  const resized = new ResizeObserver(([{ contentRect }]) => {
    const columns = Math.max(Math.floor(contentRect.width / COLUMN_WIDTH), 1);
    inView = Math.ceil((columns * contentRect.height) / BLOCK_HEIGHT);
  });
  resized.observe(body);

  function letNextIn() {
    const line = body.querySelector(".later");
    line?.classList.remove("later");
    if (line) timer = setTimeout(letNextIn, 16);
  }

  return {
    start() {
      const lines = [
        ...body.querySelectorAll(".key .line"),
        ...body.querySelectorAll(".block:not(.key) .line"),
      ];
      const shown = Math.max(inView, body.querySelectorAll(".key .line").length);
      lines.forEach((line, at) => {
        line.classList.toggle("later", at >= shown);
        // The copy for screen readers is never seen, so it can wait too.
        line.querySelector(".katex-mathml")?.classList.toggle("later", at < shown);
      });
      clearTimeout(timer);
      timer = setTimeout(letNextIn, 80);
    },
    end() {
      clearTimeout(timer);
      resized.disconnect();
    },
  };
}

/** The answer is the last formula of the key block. @param {HTMLElement} body */
function showAnswer(body) {
  const answer = [...body.querySelectorAll(".key .line")].at(-1);
  const beyond = (answer?.getBoundingClientRect().bottom ?? 0) - body.getBoundingClientRect().bottom;
  body.scrollTo(0, answer ? body.scrollTop + beyond / magnification(body) + 4 : 0);
}

const CONCEALED = html`<p class="empty">The working is hidden until the guess is in.</p>`;

/** @type {Panel} */
export default {
  id: "working",
  title: "Working",
  card: "working",
  order: 10,
  subject: "any",
  mount(body, _controls, explorer) {
    /** @type {Working | null} */
    let shown = null;
    const stagger = createStagger(body);
    return {
      destroy: stagger.end,
      draw({ detail, index, step, trial, trying, concealed }) {
        body.ariaBusy = String(!detail);
        if (concealed && (trying || tells(step))) {
          return void render(CONCEALED, body);
        }
        if (!detail) return;
        const working = (trying && trial ? trial.working : detail.working[index]) ?? [];
        render(
          guard([working], () => workingTemplate(working)),
          body,
        );
        if (working === shown) return;
        shown = working;
        stagger.start();
        queueMicrotask(() => showAnswer(body));
      },
      prepare({ link, scene }, index) {
        /** @type {NodeDetail | undefined} */
        const detail = explorer.source.peek(link, ...detailRequest(scene, index));
        prepareMaths(detail?.working[index]?.flatMap((block) => block.tex) ?? []);
      },
    };
  },
};
