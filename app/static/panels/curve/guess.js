// While the winner is hidden: a column's splits to guess among, with no scores.
import { html, live, nothing } from "lit-html";
import { groupList } from "treestep/drawing/split-lists";

/**
 * @param {Scene} scene @param {Sweep} sweep @param {SceneTrial | null} guess
 * @param {(trial: SceneTrial) => void} choose
 */
export function guessList(scene, { trials }, guess, choose) {
  const { name } = scene.features[trials[0].question.column];
  const at = trials.findIndex(({ label }) => label === guess?.label);
  const change = (/** @type {{ target: HTMLSelectElement }} */ { target }) =>
    choose(trials[Number(target.value)]);
  return html`<label class="field curve-guess"><bdi class="clip">${name}</bdi>
      <select @change=${change}>
        <option disabled .selected=${live(at < 0)}>Choose a split</option>
        ${trials.map(({ label }, position) => html`<option value=${position} .selected=${live(position === at)}>${label}</option>`)}
      </select>
    </label>
    ${guess ? groupList(scene, name, guess.branches) : nothing}`;
}
