// The split being tried and the row being predicted, to and from a link's view.
// `state.link` leaves them out, so that a link made from it for another step or tree does not carry them.

import { changed, parseSplit } from "treestep/core/link";
import { cellsOf, nearestPoint, valuesIn } from "treestep/core/predicted-row";
import { replacementAt } from "treestep/core/tree-at-step";

/** @import { BaseState } from "treestep/core/state" */

/** @param {Link} link @returns {Link} */
export const stripLinkState = (link) => ({
  ...link,
  view: changed(link.view, { try: "", row: "", cells: "" }),
});

/** A split as `forced` writes it, less the node: `2.5:Age`. @param {SceneTrial} trial */
const splitText = ({ forced }) => forced.slice(forced.indexOf(":") + 1);

/** A row of the table and the cells that differ from it, which keeps a wide table's link short. @param {Scene} scene @param {Row} [row] */
function rowView(scene, row) {
  const values = valuesIn(scene, row);
  const point = nearestPoint(scene, values);
  const typed = [...values.keys()].filter((column) => values[column] !== scene.points.values[column][point]);
  return {
    row: String(scene.points.rows[point] + 1),
    cells: typed.length ? JSON.stringify(cellsOf(scene, values, typed)) : "",
  };
}

/** @param {Link} link @param {Pick<BaseState, "scene" | "choice" | "probe"> & Pick<State, "row">} base @returns {Link} */
export function linkOnShow(link, { scene, choice, probe, row }) {
  const tried = choice?.trial
    ? splitText(choice.trial)
    : choice && `best:${scene.features[choice.column].name}`;
  const predicted = (row || probe) && rowView(scene, row);
  return { ...link, view: changed(link.view, { try: tried ?? "", ...predicted }) };
}

/** @param {Scene} scene @param {Link["view"]} view @returns {Row | undefined} */
export function rowIn(scene, { row, cells }) {
  if (!row && !cells) return undefined;
  const point = Math.max(scene.points.rows.indexOf(Number(row) - 1), 0);
  return cellsOf(scene, valuesIn(scene, typedCells(cells), point));
}

/** A link that a mail program cut short still opens. @returns {Row} */
function typedCells(json = "{}") {
  try {
    return { ...JSON.parse(json) };
  } catch {
    return {};
  }
}

/**
 * The split that a link tries at its step. Null if it names none that the node has.
 * @param {Source} source @param {Link} link @param {Scene} scene @param {string | undefined} text @param {Watch} watch
 * @returns {Promise<BaseState["choice"]>}
 */
export async function triedSplitIn(source, link, scene, text, watch) {
  const { how, column: name } = parseSplit(text ?? "") ?? {};
  const column = scene.features.findIndex((feature) => feature.name === name);
  if (column < 0 || scene.ensemble) return null;
  const index = link.step - 1;
  const params = { node: replacementAt(scene, scene.steps[index].node, index), column };
  /** @type {Sweep | undefined} */
  const sweep = source.served
    ? await source.get(link, "sweep", params, watch)
    : source.peek(link, "sweep", params);
  if (how === "best") return sweep?.trials.length ? { column } : null;
  const trial = sweep?.trials.find(
    (each) => splitText(each) === text || each.question.threshold === Number(how),
  );
  return trial ? { column, trial } : null;
}
