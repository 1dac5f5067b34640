// The layout that an ensemble's small charts share: a legend above a chart that fills the rest.

import { render } from "lit-html";
import { div } from "treestep/ui/dom";
import { watchSize } from "treestep/ui/size";

/**
 * @param {HTMLElement} body @param {Explorer} explorer
 * @param {(state: State) => { head: unknown, chart: (size: Size) => unknown } | null} content Null keeps what is there.
 * @returns {View}
 */
export function mountChart(body, explorer, content) {
  const [head, chart] = [div("charted-head"), div("charted-chart")];
  body.appendChild(div("charted")).append(head, chart);
  const watched = watchSize(chart, () => draw(explorer.state));

  /** @param {State} state */
  function draw(state) {
    const parts = state.scene.ensemble && content(state);
    body.ariaBusy = String(!parts);
    if (!parts) return;
    render(parts.head, head);
    render(parts.chart(watched.size), chart);
  }

  return { draw };
}
