// A finished tree that is too large to read, folded until it can be read.

import { html } from "lit-html";
import { plural } from "treestep/format";
import { leafCounts } from "treestep/standing";
import { SKETCHED, scaleToFit } from "treestep/tree/framing";
import { layOut, lineage, offspring } from "treestep/tree/layout";

/** @import { Layout } from "treestep/tree/layout" */
/** @import { Size } from "treestep/tree/spacing" */

/** Branches are opened for as long as the tree fits at this scale. */
const LEGIBLE = 0.37;
/** The pixels that are left free for the note under the tree. */
const NOTE = 26;

/**
 * The branches with the most rows are opened first, but before them the way to `opened` and what lies below it.
 * Gives null if the whole tree can be read, or if not even its first level can.
 * @param {Layout} whole @param {State} state @param {Size} size @param {number | null} opened
 * @returns {Layout | null}
 */
export function abridge(whole, { scene, index, standing }, size, opened) {
  if (scaleToFit(whole.bounds, size) >= SKETCHED) return null;
  const room = { ...size, height: size.height - NOTE };
  const [root] = whole.spots.values();
  const chosen = whole.spots.get(opened ?? root.id) ?? root;
  const open = new Set(lineage(chosen).filter((spot) => spot.children.length));
  const first = new Set(offspring(chosen));
  const edge = () => [...open].flatMap(({ children }) => children.filter((child) => !open.has(child)));
  const lay = () => {
    const shut = edge().filter(({ children, folded }) => children.length || folded);
    return layOut(scene, index, { standing, room, folded: new Set(shut.map(({ id }) => id)) });
  };
  if (chosen === root && scaleToFit(lay().bounds, room) < SKETCHED) return null;

  const tried = new Set();
  for (;;) {
    const [next] = edge()
      .filter((spot) => spot.children.length && !tried.has(spot))
      .sort((a, b) => +first.has(b) - +first.has(a) || scene.nodes[b.id].samples - scene.nodes[a.id].samples);
    if (!next) break;
    tried.add(next);
    open.add(next);
    if (scaleToFit(lay().bounds, room) < LEGIBLE) open.delete(next);
  }
  const layout = lay();
  layout.bounds.bottom += NOTE / scaleToFit(layout.bounds, room);
  return layout;
}

/**
 * The ways to the rest of an abridged tree.
 * @param {Explorer} explorer @param {{ showWhole: () => void, toTop: (() => void) | null }} ways
 */
export function abridgedNote({ state, act, offered }, { showWhole, toTop }) {
  const leaves = leafCounts(state.standing).get(state.standing.root) ?? 1;
  return html`<p class="tree-note">
    <span>${toTop ? html`<button type="button" class="quiet" @click=${toTop}>Back to the top</button>` : "Folded to fit: choose a + to open it."}</span>
    <button type="button" class="quiet" @click=${showWhole}>All ${plural(leaves, "leaf", "leaves")}</button>
    <button type="button" class="quiet" ?hidden=${!offered().some(({ panel }) => panel.id === "rules")}
      @click=${() => act.openPanel("rules")}>As rules</button>
  </p>`;
}
