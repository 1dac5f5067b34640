// One row's way down the tree so far.

import { html, nothing, render } from "lit-html";
import { voteList } from "treestep/ensemble/votes";
import { rich } from "treestep/format";
import { swatch } from "treestep/palette";
import { fields, isPoint, rowOf, rowPicker, valuesOf } from "treestep/predict/form";

/** @import { Values } from "treestep/predict/form" */

/** The columns that the tree asks about at some step. @param {Scene} scene */
const askedColumns = (scene) =>
  new Set(scene.ensemble ? scene.features.keys() : scene.nodes.flatMap(({ column }) => column ?? []));

/**
 * The request for a step. Steps with the same tree ask the same, so the reply is there already.
 * @param {Scene} scene @param {Set<number>} asked @param {Values} values @param {number} index
 */
function request(scene, asked, values, index) {
  const shaped = scene.steps.findLastIndex((step, at) => at <= index && step.reshapes);
  return { row: rowOf(scene, [...asked], values), step: Math.max(shaped, 0) + 1 };
}

/** @param {State} state */
const shownIndex = ({ index, step, concealed }) => (concealed && step.kind === "split" ? index - 1 : index);

/** @param {Explorer} explorer @param {Predicted} reply */
function way(explorer, { prediction, text, turns, path, votes }) {
  const {
    state: { scene, pointed },
    act,
  } = explorer;
  const marker = typeof prediction === "string" ? swatch(scene.classes.indexOf(prediction)) : nothing;
  /** @param {Predicted["turns"][number]} turn */
  const item = ({ node, text }) => html`<li class=${pointed?.node === node ? "lit" : ""}
    @pointerenter=${() => act.point({ node })} @pointerleave=${() => act.point(null)}>${rich(text)}</li>`;
  return html`<p class="predict-answer" role="status">${marker} ${rich(text)}</p>
    ${votes ? voteList(explorer, votes) : html`<ol>${turns.map(item)}</ol>`}
    ${path.length > turns.length ? html`<p class="muted">It reaches ${path.length - turns.length} more nodes.</p>` : nothing}`;
}

/** @type {Panel["mount"]} */
function mount(body, controls, explorer) {
  const { act } = explorer;
  /** The row outlives the probe, which a new tree or another tab takes away. */
  let held = hold(explorer.state.scene);
  /** @type {Predicted | undefined} The last reply stays on show until the next arrives. */
  let reply;

  /** A column that the last tree had too keeps its value. @param {Scene} scene @param {{ scene: Scene, values: Values }} [before] */
  function hold(scene, before) {
    const kept = new Map(
      before?.scene.features.map((feature, at) => [JSON.stringify(feature), before.values[at]]),
    );
    const values = valuesOf(scene, 0).map((first, column) => {
      const value = kept.get(JSON.stringify(scene.features[column]));
      return value === undefined ? first : value;
    });
    const asked = askedColumns(scene);
    const columns = [...scene.features.keys()].sort((a, b) => Number(asked.has(b)) - Number(asked.has(a)));
    return { scene, asked, columns, values, point: 0 };
  }

  /** @param {Values} values */
  const set = (values) => act.setProbe({ values, path: explorer.state.probe?.path ?? [] });

  /** @param {number} point */
  function pick(point) {
    held.point = point;
    set(valuesOf(held.scene, point));
  }

  /** Keep the probe's path true of the step. On a phone this goes on while the tree is looked at. @param {State} state */
  function follow(state) {
    const { scene, probe } = state;
    if (held.scene !== scene) [held, reply] = [hold(scene, held), undefined];
    held.values = probe?.values ?? held.values;
    /** @type {Predicted | undefined} */
    const arrived = explorer.need("predict", request(scene, held.asked, held.values, shownIndex(state)));
    reply = arrived ?? reply;
    const path = arrived?.path ?? probe?.path ?? [];
    if (probe?.path !== path) act.setProbe({ values: held.values, path });
  }

  const stop = explorer.subscribe(() =>
    // After the cards are laid out again.
    setTimeout(() => {
      if (!explorer.state.probe || explorer.showing("predict")) return;
      if (explorer.showing("candidates") || explorer.showing("round")) act.setProbe(null);
      else follow(explorer.state);
    }),
  );

  return {
    draw(state) {
      follow(state);
      const { scene, values, columns } = held;
      if (!isPoint(scene, held.point, values))
        held.point = scene.points.rows.findIndex((_, at) => isPoint(scene, at, values));
      render(rowPicker(scene, held.point, pick), controls);
      render(
        html`<div class="predict">
          <div class="predict-fields" role="group" aria-label="The row's values">${fields(scene, columns, values, set)}</div>
          <div class="predict-way" role="group" aria-label="Its way down the tree" tabindex="0">${reply ? way(explorer, reply) : nothing}</div>
        </div>`,
        body,
      );
    },
    prepare: ({ scene }, index) =>
      explorer.prefetch("predict", request(scene, held.asked, held.values, index)),
    destroy: stop,
  };
}

/** @type {Panel} */
export default {
  id: "predict",
  title: "Predict",
  card: "candidates",
  order: 20,
  subject: "any",
  available: ({ source }) => source.served,
  // Its form puts the columns that the finished tree asks about first.
  spoils: true,
  mount,
};
