// The keys of a tree widget, as WAI-ARIA describes them.

/** @import { Layout, Spot } from "treestep/drawing/tree/layout" */

/**
 * What a key does at a node: move the focus, fold or unfold, or choose it.
 * @param {string} key @param {Spot} spot @param {Layout} layout
 * @returns {{ focus?: Spot | null, toggle?: boolean, choose?: boolean } | undefined}
 */
export function keyAt(key, spot, layout) {
  const order = [...layout.spots.values()];
  const at = order.indexOf(spot);
  return {
    ArrowDown: { focus: order[at + 1] },
    ArrowUp: { focus: order[at - 1] },
    ArrowRight: spot.folded ? { toggle: true } : { focus: spot.children[0] },
    ArrowLeft: spot.children.length ? { toggle: true } : { focus: spot.parent },
    Home: { focus: order[0] },
    End: { focus: order.at(-1) },
    Enter: { choose: true },
    " ": { choose: true },
  }[key];
}
