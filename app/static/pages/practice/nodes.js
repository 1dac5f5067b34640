// The nodes at which there is something to decide.

import { conditions } from "treestep/panels/space/caption";

/** @type {WeakMap<Scene, SceneNode[]>} */
const found = new WeakMap();

/** The nodes at which columns are scored, in the order in which they are first looked at. @param {Scene} scene */
export function scoredNodes(scene) {
  let nodes = found.get(scene);
  if (!nodes) {
    const ids = new Set(scene.steps.filter(({ kind }) => kind === "candidate").map(({ node }) => node));
    nodes = [...ids].map((id) => scene.nodes[id]);
    found.set(scene, nodes);
  }
  return nodes;
}

/** @param {Scene} scene @param {SceneNode} node */
export const nodeTitle = (scene, node) => conditions(scene, node).join(" and ") || "The whole table";

/** The paths of the nodes that were decided by hand. @param {Link} link */
export const byHand = ({ settings }) => new Set(settings.forced?.map((choice) => choice.split(":", 1)[0]));
