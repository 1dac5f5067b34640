// The columns that compete to split the node, ranked as they are scored.

import { guard, html, nothing, render, repeat } from "lit-html";
import { canForce, force, forceLeaf, isForced } from "treestep/forced";
import { capital, score } from "treestep/format";
import { icon } from "treestep/icons";
import { grows } from "treestep/places";
import { scrollTo } from "treestep/scrolling";
import { widest } from "treestep/tree/text";

const LABEL_FACE = { size: 14, weight: 400 };
/** A name wider than this many em is cut beside the bars. */
const LONG_NAME = 9;

/** @param {string[]} texts */
const widestInEm = (texts) => widest(texts, LABEL_FACE) / LABEL_FACE.size;

/** @param {Scene} scene @param {SceneCandidate} candidate @param {SceneNode} node */
function share(scene, candidate, node) {
  const most = scene.settings.criterion === "gain_ratio" ? 1 : node.impurity;
  return Math.min(Math.max(candidate.score / most || 0, 0), 1);
}

/** What the ranking did with a candidate, once the node is decided. @param {SceneCandidate} candidate */
function verdict({ chosen, tied, excluded }) {
  return html`${chosen ? html`<span class="won" role="img" aria-label="chosen" title="Chosen">${icon("check")}</span>` : nothing}
    ${tied ? html`<span class="badge warn">tie</span>` : nothing}
    ${excluded ? html`<span class="badge" title=${excluded}>out<span class="visually-hidden">: ${excluded}</span></span>` : nothing}`;
}

/** @param {SceneCandidate} candidate @param {Explorer} explorer @param {boolean} scored */
function candidateRow(candidate, { state, act }, scored) {
  const { scene, index, concealed } = state;
  const node = scene.nodes[state.step.node];
  const { name } = scene.features[candidate.column];
  const open = candidate.column === state.column;
  const decided = index >= node.decided && !concealed;
  const choose = () => act.trySplit(open && state.trying ? null : candidate.column);
  const figures = () =>
    html`<td class="clip muted" title=${candidate.label}><bdi>${candidate.label}</bdi></td>
      <td class="number muted">${score(candidate.weighted)}</td>
      <td class="number"><span class="gain"><span class="meter" style="--share: ${share(scene, candidate, node)}"></span><span class="figure">${score(candidate.score)}</span></span></td>`;
  const classes = [
    open && "chosen",
    decided && candidate.chosen && "winner",
    decided && candidate.excluded && "out",
  ];
  return html`<tr class=${classes.filter(Boolean).join(" ")} @click=${choose}>
    <th scope="row"><span class="name">
      <button type="button" aria-pressed=${open} title=${name}><bdi class="clip">${name}</bdi></button>
      ${decided ? verdict(candidate) : nothing}
    </span></th>
    ${scored ? figures() : html`<td colspan="3" class="muted unscored">${concealed ? "hidden until you guess" : "not scored yet"}</td>`}
  </tr>`;
}

/** @param {Scene} scene @param {NodeDetail["unusable"][number]} unusable */
const unusableRow = ({ features }, { column, reason }) =>
  html`<tr class="unusable muted">
    <th scope="row" class="clip" title=${features[column].name}><bdi>${features[column].name}</bdi></th>
    <td colspan="3" class="clip" title=${reason}>${reason}</td>
  </tr>`;

/** @param {NodeDetail} detail @param {Explorer} explorer */
function table(detail, explorer) {
  const { scene, index, concealed, node } = explorer.state;
  // Those not scored yet stand in the table's order, which gives nothing away.
  const scored = (/** @type {SceneCandidate} */ { step }) => step <= index && !concealed;
  const ranked = detail.candidates.filter(scored);
  // C4.5 rules columns out only when it decides, so until then they rank by their scores.
  if (index < node.decided && ranked.some(({ excluded }) => excluded))
    ranked.sort((a, b) => b.score - a.score);
  const waiting = detail.candidates
    .filter((candidate) => !scored(candidate))
    .sort((a, b) => a.column - b.column);
  // A threshold is never cut: the columns' names give way.
  const cuts = detail.candidates.filter(({ question }) => question.threshold !== null);
  const [cut, label] = [cuts, detail.candidates].map((some) => widestInEm(some.map(({ label }) => label)));
  const wordy = widestInEm(scene.features.map(({ name }) => name)) > LONG_NAME;
  return html`<table class="data candidates ${wordy ? "wordy" : ""}" style="--cut: ${cut}em; --label: ${label}em">
    <colgroup><col class="column" /><col class="split" /><col class="weighted" /><col class="score" /></colgroup>
    <thead><tr>
      <th scope="col">Column</th>
      <th scope="col">Split</th>
      <th scope="col" class="number" title="The branches' ${scene.words.impurity}, weighted by their rows. Lower is better.">Weighted</th>
      <th scope="col" class="number" title="${capital(scene.words.score)}. Higher is better."><span class="long">${scene.task === "regression" ? "Reduction" : capital(scene.words.score)}</span><span class="brief">${scene.settings.criterion === "gain_ratio" ? "Ratio" : "Gain"}</span></th>
    </tr></thead>
    <tbody>
      ${repeat(
        [...ranked, ...waiting],
        (candidate) => candidate.column,
        (candidate) => candidateRow(candidate, explorer, scored(candidate)),
      )}
      ${detail.unusable.map((unusable) => unusableRow(scene, unusable))}
    </tbody>
  </table>`;
}

/** @param {NodeDetail} detail @param {Explorer} explorer */
function content(detail, explorer) {
  const { node, step } = explorer.state;
  if (detail.candidates.length || detail.unusable.length) return table(detail, explorer);
  if (step.kind === "prune")
    return html`<p class="empty">Pruning scores no columns. It compares a branch with a leaf.</p>`;
  return html`<p class="empty"><span>No column needed scoring here.<br />This node is a leaf: <b>${node.stop}</b>.</span></p>`;
}

/** @param {Explorer} explorer */
function byHand(explorer) {
  const { state } = explorer;
  if (!grows(state.step)) {
    return html`<span class="clip">${state.step.kind === "summary" ? "at the root" : "as this node was grown"}</span>`;
  }
  if (!canForce(explorer)) return nothing;
  if (isForced(state)) {
    return html`<button type="button" class="quiet" @click=${() => force(explorer, null)}>Undo my choice</button>`;
  }
  if (!state.node.children.length && state.index >= state.node.decided) return nothing;
  return html`<button type="button" class="quiet" @click=${() => forceLeaf(explorer)}>Make this a leaf</button>`;
}

/** @type {Panel} */
export default {
  id: "candidates",
  title: "Candidates",
  card: "candidates",
  order: 10,
  mount(body, controls, explorer) {
    /** @param {NodeDetail} detail */
    function fresh(detail) {
      if (!explorer.state.trying) queueMicrotask(() => scrollTo(body, body.querySelector("tr.chosen")));
      return content(detail, explorer);
    }
    return {
      draw({ detail, index, column, trying, concealed }) {
        body.ariaBusy = String(!detail);
        render(byHand(explorer), controls);
        if (detail)
          render(
            guard([detail, index, column, trying, concealed], () => fresh(detail)),
            body,
          );
      },
    };
  },
};
