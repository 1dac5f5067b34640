// The plot's caption, and its description for screen readers.

import { html, nothing } from "lit-html";
import { count, plural, prediction } from "treestep/core/format";
import { TARGET } from "treestep/drawing/axes";
import { leavesOf } from "treestep/drawing/nodes";
import { growOnAxes } from "treestep/panels/space/controls";
import { sideOf } from "treestep/panels/space/projection";
import { stripedColumns } from "treestep/panels/space/regions";
import { growOnAll } from "treestep/ui/ignore-columns";
import { isBagged } from "treestep/ui/members";

const MOST_REGIONS_READ_OUT = 8;

/**
 * The notes that are the same at every step: which rows are not drawn, and what a point's size means.
 * @param {Projection} projection
 */
export function fixedNotes({ scene, x, y, drawn }) {
  const { rows, total, weights } = scene.points;
  const notes = [];
  if (rows.length < total) notes.push(`A sample: ${count(rows.length)} of ${count(total)} rows.`);
  if (drawn.length < rows.length) {
    const causes = [x, y].flatMap(({ name, values, at }) => [
      ...(values.includes(null) ? [`no ${name}`] : []),
      ...(values.some((value, point) => value !== null && at[point] === null) ? [`${name} too large`] : []),
    ]);
    const left = plural(rows.length - drawn.length, rows.length < total ? "sampled row" : "row");
    notes.push(`${left} not drawn: ${causes.join(" or ")}.`);
  }
  if (!scene.ensemble && weights?.some((weight) => weight !== weights[0]))
    notes.push(isBagged(scene) ? "Size shows the times drawn." : "Size shows weight.");
  return notes.join(" ");
}

/** The column of the current split, if it is on neither axis. @param {Projection} projection @param {State} state */
function offAxisColumn(projection, { trial }) {
  return trial && !sideOf(projection, trial.question.column) ? trial.question.column : null;
}

/**
 * What a projection hides at this step.
 * @param {Projection} projection
 * @param {State} state
 */
function stepNote(projection, state) {
  const { features } = projection.scene;
  if (features.length <= 2) return leftOut(state);
  const column = offAxisColumn(projection, state);
  if (column !== null) return `Not on these axes: the split on ${features[column].name}.`;
  if (state.step.kind !== "summary" && !projection.regions[state.node.id].exact) {
    return "Another column sent the box’s faint points elsewhere.";
  }
  const striped = stripedColumns(projection, state.treeAtStep);
  if (!striped.length) return `Showing 2 of the ${features.length} columns that the tree can use.`;
  const others = striped.length === 1 ? features[striped[0]].name : plural(striped.length, "more column");
  return `Stripes: ${others} can change the answer.`;
}

/** A picture of two columns looks like the whole table, so it names those that the user left out. @param {State} state */
export function leftOut({ link, scene }) {
  const { ignore = [] } = link.settings;
  if (!ignore.length || scene.features.length > 2) return "";
  return `${plural(ignore.length, "column")} left out: ${ignore.join(", ")}.`;
}

/** @param {Projection} projection @param {State} state */
export function captionText(projection, state) {
  return `${stepNote(projection, state)} ${fixedNotes(projection)}`.trim();
}

/**
 * Its height is the same at every step, so that the plot above never has to be laid out again.
 * @param {Projection} projection
 * @param {State} state
 * @param {Explorer} explorer
 */
export function caption(projection, state, explorer) {
  const [note, notes] = [stepNote(projection, state), fixedNotes(projection)];
  const offer = revealButton(projection, state, explorer);
  return html`${note ? html`<p class="space-step"><span class="clip" title=${note}>${note}</span>${offer}</p>` : nothing}
    ${notes ? html`<p>${notes}</p>` : nothing}`;
}

/** A button that shows what the projection hides. @param {Projection} projection @param {State} state @param {Explorer} explorer */
function revealButton(projection, state, explorer) {
  if (leftOut(state) && explorer.source.live)
    return html`<button class="quiet" @click=${() => growOnAll(explorer)}>Grow on every column</button>`;
  if (offAxisColumn(projection, state) !== null) {
    return html`<button class="quiet" @click=${() => explorer.act.changeView({ follow: "1" })}>Follow the split</button>`;
  }
  const regrowable = state.step.kind === "summary" && explorer.source.live;
  if (!regrowable || !stripedColumns(projection, state.treeAtStep).length) return nothing;
  return html`<button class="quiet" @click=${() => growOnAxes(projection, explorer)}>Grow on these two</button>`;
}

/**
 * The conditions from the root to a node, without those that a later one tightens.
 * @param {Scene} scene
 * @param {SceneNode} node
 */
export function conditions(scene, node) {
  const [found, tightened] = [/** @type {string[]} */ ([]), new Set()];
  for (let at = node; at.parent !== null; at = scene.nodes[at.parent]) {
    const { kind, column, missing } = /** @type {SceneQuestion} */ (scene.nodes[at.parent].question);
    const { name, categories } = scene.features[column];
    const end = kind === "threshold" && missing === null && `${column} ${at.edge[0]}`;
    if (!tightened.has(end)) found.push(`${name}${categories ? ":" : ""} ${at.edge}`);
    if (end) tightened.add(end);
  }
  return found.reverse();
}

/** @param {Projection} projection @param {State} state */
export function describe(projection, { scene, treeAtStep, node, step, trial }) {
  const { x, y, drawn } = projection;
  const where = (/** @type {SceneNode} */ at) =>
    conditions(scene, at).slice(-6).join(" and ") || "everything";
  const axes = y.column === TARGET && y.categories ? `along ${x.name}` : `${y.name} against ${x.name}`;
  const sentences = [`${plural(drawn.length, "point")}, ${axes}.`];
  if (step.kind !== "summary") {
    sentences.push(`Current region: ${where(node)}, with ${plural(node.samples, "row")}.`);
    if (trial) sentences.push(`Cut on ${scene.features[trial.question.column].name}: ${trial.label}.`);
    return sentences.join(" ");
  }
  const leaves = leavesOf(scene, treeAtStep);
  sentences.push(`${plural(leaves.length, "region")}.`);
  if (leaves.length <= MOST_REGIONS_READ_OUT) {
    sentences.push(...leaves.map((leaf) => `For ${where(leaf)}, ${prediction(scene, leaf.prediction)}.`));
  }
  return sentences.join(" ");
}
