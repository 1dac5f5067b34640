// The keys of a tree widget, as WAI-ARIA describes them.

/** @import { Layout, Vertex } from "treestep/drawing/tree/layout" */

/**
 * What a key does at a node: move the focus, fold or unfold, or choose it.
 * @param {string} key @param {Vertex} vertex @param {Layout} layout
 * @returns {{ focus?: Vertex | null, toggle?: boolean, choose?: boolean } | undefined}
 */
export function keyAction(key, vertex, layout) {
  const order = [...layout.vertices.values()];
  const at = order.indexOf(vertex);
  return {
    ArrowDown: { focus: order[at + 1] },
    ArrowUp: { focus: order[at - 1] },
    ArrowRight: vertex.folded ? { toggle: true } : { focus: vertex.children[0] },
    ArrowLeft: vertex.children.length ? { toggle: true } : { focus: vertex.parent },
    Home: { focus: order[0] },
    End: { focus: order.at(-1) },
    Enter: { choose: true },
    " ": { choose: true },
  }[key];
}
