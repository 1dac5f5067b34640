// An ensemble's score against its number of trees, beside a single tree's.

import { html, nothing, svg } from "lit-html";
import { createHoldOutMenu } from "treestep/drawing/accuracy/settings";
import { PARTS, scoreAxis, scoreName, scoreText } from "treestep/drawing/accuracy/stages";
import { mountChart } from "treestep/drawing/chart/ensemble-chart";
import { chartFrame, polyline } from "treestep/drawing/chart/frame";
import { ensembleOf, newest, OUT_OF_BAG, treesAt } from "treestep/ui/members";
import { pixelIn } from "treestep/ui/size";

/** @param {State} state */
function readings(state) {
  const { scene } = state;
  const { single } = ensembleOf(scene);
  const about =
    single.part === OUT_OF_BAG
      ? "The mean score of the trees one by one, each on the rows that it did not draw"
      : `One tree with the same limits, on the ${PARTS[single.part]} rows`;
  return html`<p class="readings">
    ${newest(state).scores.map((value, part) =>
      value === null
        ? nothing
        : html`<span class=${PARTS[part]}><i class="line"></i> ${PARTS[part]} <b>${scoreText(scene, value)}</b></span>`,
    )}
    <span class=${PARTS[single.part]} title=${about}><i class="line single"></i> one tree <b>${scoreText(scene, single.score)}</b></span></p>`;
}

/** @param {State} state @param {Size} size @param {Actions} act */
function chart({ scene, index }, size, act) {
  const { members, single } = ensembleOf(scene);
  const allScores = [single.score, ...members.flatMap(({ scores }) => scores)];
  const { x, y, left, right, axes } = chartFrame(
    size,
    { title: "trees", span: [1, members.length], whole: true },
    scoreAxis(scene, allScores),
  );
  const trees = treesAt(scene, index);
  const series = PARTS.map((name, part) => {
    /** @type {(some: MemberSketch[]) => [number, number][]} */
    const pixels = (some) =>
      some.flatMap(({ scores }, at) => (scores[part] === null ? [] : [[x(at + 1), y(scores[part])]]));
    const past = pixels(members.slice(0, trees));
    const [u, v] = past.at(-1) ?? [];
    if (u === undefined) return nothing;
    return svg`<g class=${name}><path class="coming" d=${polyline(pixels(members))} /><path d=${polyline(past)} /><circle cx=${u} cy=${v} r="3.5" /></g>`;
  });
  /** @param {MouseEvent & { currentTarget: Element }} event */
  const go = (event) => act.goTo(Math.round(x.invert(pixelIn(event.currentTarget, event)[0])) - 1);
  return html`<svg class="chart by-trees" width=${size.width} height=${size.height} role="img"
    aria-label="${scoreName(scene)} against the number of trees" @click=${go}>
    ${axes}<path class="single ${PARTS[single.part]}" d="M${left} ${y(single.score)}H${right}" />${series}</svg>`;
}

/** @type {Panel} */
export default {
  id: "scores",
  title: "Score",
  card: "curve",
  order: 10,
  subject: "ensemble",
  mount(body, controls, explorer) {
    const drawMenu = createHoldOutMenu(controls, explorer);
    return mountChart(body, explorer, (state) => {
      drawMenu();
      return { head: readings(state), chart: (size) => chart(state, size, explorer.act) };
    });
  },
};
