// What the newest tree of an ensemble was grown on: its bootstrap sample, its weights or its residuals.

import { html, render } from "lit-html";
import { count } from "treestep/core/format";
import { mountChart } from "treestep/drawing/chart/ensemble-chart";
import { bootstrapContent } from "treestep/panels/round/bootstrap";
import { residualsContent } from "treestep/panels/round/residuals";
import { weightsContent } from "treestep/panels/round/weights";
import { isBagged, stageOf, treesAt } from "treestep/ui/members";

/** @param {Scene} scene */
function kindOf(scene) {
  if (isBagged(scene)) return { title: "The draw", content: bootstrapContent };
  if (scene.settings.ensemble === "adaboost") return { title: "Weights", content: weightsContent };
  return { title: "Residuals", content: residualsContent };
}

/** @type {Panel} */
export default {
  id: "round",
  title: "Round",
  name: ({ scene }) => kindOf(scene).title,
  card: "candidates",
  order: 10,
  subject: "ensemble",
  mount: (body, controls, explorer) =>
    mountChart(body, explorer, (state) => {
      const stage = stageOf(state);
      render(html`<span class="clip">of tree ${count(treesAt(state.scene, state.index))}</span>`, controls);
      return stage && kindOf(state.scene).content(explorer, stage);
    }),
};
