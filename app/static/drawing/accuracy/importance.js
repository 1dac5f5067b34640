// Each column's share of the impurity that the splits remove.
import { html } from "lit-html";
import { percent } from "treestep/core/format";

const MOST_COLUMNS = 12;

/** @param {Scene} scene @param {Evaluation} evaluation */
export function importance(scene, { drops }) {
  const total = drops.reduce((sum, drop) => sum + drop, 0);
  if (!total) return html`<p class="muted">No split has lowered the ${scene.words.impurity} yet.</p>`;
  const ranked = [...drops.keys()].sort((a, b) => drops[b] - drops[a]);
  const shown = ranked.filter((column, rank) => rank < MOST_COLUMNS && (drops[column] || ranked.length <= 6));
  const rows = shown.map((column) => {
    const [{ name }, share] = [scene.features[column], drops[column] / total];
    return html`<li><span class="clip" title=${name}>${name}</span>
      <i style="--share:${share}"></i><span class="number">${percent(share)}</span></li>`;
  });
  return html`<ol class="accuracy-importance">${rows}</ol>`;
}
