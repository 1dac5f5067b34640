// A panel with the tree that the algorithm grows unaided, to set beside a hand-made one.

import { changed } from "treestep/core/link";
import { deriveState } from "treestep/core/state";
import { TreeView } from "treestep/panels/tree/view";

/** @type {Panel} */
export default {
  id: "greedy",
  title: "Greedy tree",
  card: "candidates",
  order: 0,
  mount(body, controls, explorer) {
    /** @type {State} */
    let finished;
    /** @type {TreeView | undefined} */
    let view;
    const still = Object.create(explorer, {
      state: { get: () => finished },
      act: { value: { ...explorer.act, point() {}, goToNode() {} } },
    });
    return {
      async draw(state) {
        const link = { ...state.link, settings: changed(state.link.settings, { forced: [] }) };
        /** @type {Scene} */
        const scene = await explorer.source.get(link, "scene");
        if (scene === finished?.scene) return;
        const facts = { ...state, scene, choice: null, pointed: null, systemTheme: state.theme };
        finished = deriveState({ ...facts, link: { ...link, step: scene.steps.length } }, null);
        view ??= new TreeView(body, controls, still);
        view.draw(finished);
      },
    };
  },
};
