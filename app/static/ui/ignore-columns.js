// Growing the tree again without some columns, or with all of them.

import { html, nothing } from "lit-html";
import { plural } from "treestep/core/format";

/** @param {Explorer} explorer @param {string[]} names */
export function leaveOut({ state, act }, names) {
  const { ignore = [], categorical = [], numeric = [] } = state.link.settings;
  // Setting a column's type would bring it back, so that setting is removed too.
  const kept = (/** @type {string} */ name) => !names.includes(name);
  return act.changeSettings({
    categorical: categorical.filter(kept),
    numeric: numeric.filter(kept),
    ignore: [...ignore, ...names],
  });
}

/** @param {Explorer} explorer */
export const growOnAll = ({ act }) => act.changeSettings({ ignore: [] });

/** The button that leaves out columns which leak the target. It is shown beside the summary. @param {Explorer} explorer */
export function leakOffer(explorer) {
  const { scene, step } = explorer.state;
  const { leaks } = scene.table;
  // With no other column, there would be nothing to grow on.
  const possible = explorer.source.live && leaks?.length && leaks.length < scene.features.length;
  if (step.kind !== "summary" || !possible) return nothing;
  return html`<button type="button" class="offer" title="Grow the tree again without ${leaks.join(", ")}"
    @click=${() => leaveOut(explorer, leaks)}>${leaks.length === 1 ? "Leave it out" : `Leave out ${plural(leaks.length, "column")}`}</button>`;
}
