// Finding one's way in an ensemble: the tree that a step adds, and going into a tree and out again.

import { html, nothing } from "lit-html";
import { count } from "treestep/format";
import { icon } from "treestep/icons";
import { changed } from "treestep/link";

export const OUT_OF_BAG = 3;

/** For a view that is shown only while there is one. @param {Scene} scene */
export const ensembleOf = (scene) => /** @type {SceneEnsemble} */ (scene.ensemble);

/** How many trees count at a step, which is also the newest one's number. @param {Scene} scene @param {number} index */
export const treesAt = (scene, index) => Math.min(index + 1, ensembleOf(scene).members.length);

/** @param {State} state */
export const newest = ({ scene, index }) => ensembleOf(scene).members[treesAt(scene, index) - 1];

/** Null until it has arrived. @param {State} state */
export const stageOf = ({ scene, detail }) => (scene.ensemble ? /** @type {Stage | null} */ (detail) : null);

/** @param {Scene} scene */
export const isBagged = ({ settings }) => settings.ensemble === "bagging" || settings.ensemble === "forest";

/** The points that trees are grown on. @param {Scene} scene */
export const trainingPoints = ({ points }) => [...points.rows.keys()].filter((at) => !points.parts?.[at]);

/** `from` is the step to come back to, where that is not the tree's own. @param {Link} link @param {number | null} number */
function linkTo(link, number) {
  const from = number && number !== link.step ? String(link.step) : "";
  return { ...link, view: changed(link.view, { member: String(number ?? ""), from }) };
}

/** A copy without a server holds only some trees. @param {Explorer} explorer @param {number | null} number Null is the whole ensemble. */
export function canOpen({ source, state }, number) {
  if (source.served) return true;
  /** @type {Scene | undefined} */
  const scene = source.peek(linkTo(state.link, number), "scene");
  return Boolean(number ? scene : scene?.ensemble);
}

/** The control that was pressed goes with its panel, so the keys need another home. @param {Explorer} explorer @param {number | null} number @param {number} step */
async function go({ state, act, root }, number, step) {
  if (await act.open(linkTo(state.awaited ?? state.link, number), { step }))
    root.focus({ preventScroll: true });
}

/** @param {Explorer} explorer @param {number} number @param {number} [step] */
export const openMember = (explorer, number, step = 1) => go(explorer, number, step);

/** @param {Explorer} explorer */
export function leaveMember(explorer) {
  const { scene, link } = explorer.state;
  if (scene.member && canOpen(explorer, null))
    void go(explorer, null, Number.parseInt(link.view.from, 10) || scene.member.number);
}

/** Says which tree is open, and leads out of it. @param {Explorer} explorer */
export function wayOut(explorer) {
  const { member } = explorer.state.scene;
  if (!member) return nothing;
  const place = html`Tree ${count(member.number)} <span class="long">of ${count(member.of)}</span>`;
  if (!canOpen(explorer, null)) return html`<span class="badge" title=${member.about}>${place}</span>`;
  return html`<button type="button" class="offer way-out" title="${member.about} Esc leaves it." @click=${() => leaveMember(explorer)}>
    ${icon("back")}<span><span class="long">All trees</span><small>${place}</small></span></button>`;
}
