// The effect of boosting's learning rate: the loss after each tree, at this rate and at others.

import { html, nothing, render, svg } from "lit-html";
import { scaleColour } from "treestep/core/palette";
import { PARTS } from "treestep/drawing/accuracy/stages";
import { mountChart } from "treestep/drawing/chart/ensemble-chart";
import { chartFrame, polyline } from "treestep/drawing/chart/frame";
import { ensembleOf, isBagged, treesAt } from "treestep/ui/members";

/** @param {Rates} rates @param {number} at */
const colourOf = (rates, at) => scaleColour(at / (rates.length - 1 || 1));

/** The legend, which also sets the rate. @param {Explorer} explorer @param {Rates} rates */
function choices({ state, source, act }, rates) {
  /** @type {(entry: Rates[number], at: number) => unknown} */
  const choice = ({ rate }, at) => {
    const own = rate === state.scene.settings.learning_rate;
    const label = html`<i class="line" style="color: ${colourOf(rates, at)}"></i> ${own ? html`<b>${rate}</b>` : rate}`;
    if (!source.live) return html`<span>${label}</span>`;
    return html`<button type="button" class="quiet" aria-pressed=${own} @click=${() => act.changeSettings({ learning_rate: [String(rate)] })}>${label}</button>`;
  };
  return html`<p class="readings rates" role="group" aria-label="Learning rate">${rates.map(choice)}</p>`;
}

/** @param {State} state @param {Rates} rates @param {number} part @param {Size} size */
function chart({ scene, index }, rates, part, size) {
  const curves = rates.map(({ losses }) => losses?.[part] ?? []);
  const own = rates.findIndex(({ rate }) => rate === scene.settings.learning_rate);
  // A curve that diverges leaves the chart, so that it does not flatten the others.
  const highest = Math.max(...curves[own], ...curves.map((curve) => curve[0] ?? 0));
  const name = ensembleOf(scene).loss.replace("mean ", "");
  const { x, y, top, axes } = chartFrame(
    size,
    { title: "trees", span: [1, Math.max(...curves.map((curve) => curve.length))], whole: true },
    { title: name, span: [0, highest * 1.05] },
  );
  const trees = treesAt(scene, index);
  const lines = curves.map((curve, at) => {
    const path = polyline(curve.map((loss, tree) => [x(tree + 1), Math.max(y(loss), top - 20)]));
    return curve.length
      ? svg`<path style="color: ${colourOf(rates, at)}" class=${at === own ? "" : "other-rate"} d=${path} />`
      : nothing;
  });
  return html`<svg class="chart by-trees" width=${size.width} height=${size.height} role="img"
    aria-label="The ${name} on the ${PARTS[part]} rows after each tree, for each learning rate">
    ${axes}${lines}<circle style="color: ${colourOf(rates, own)}" cx=${x(trees)} cy=${y(curves[own][trees - 1])} r="4" /></svg>`;
}

/** @type {Panel} */
export default {
  id: "rates",
  title: "Learning rate",
  card: "curve",
  order: 20,
  subject: "ensemble",
  available: ({ state }) => !isBagged(state.scene),
  mount: (body, controls, explorer) =>
    mountChart(body, explorer, (state) => {
      /** @type {Rates | undefined} */
      const rates = isBagged(state.scene) ? undefined : explorer.need("rates");
      if (!rates) return null;
      const part = ensembleOf(state.scene).single.part;
      render(html`<span class="clip">${PARTS[part]} rows</span>`, controls);
      return { head: choices(explorer, rates), chart: (size) => chart(state, rates, part, size) };
    }),
};
