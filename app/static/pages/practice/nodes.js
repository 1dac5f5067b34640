// The nodes at which there is something to decide.

import { memoize } from "treestep/core/cache";
import { conditions } from "treestep/panels/space/caption";

/** The nodes at which columns are scored, in the order in which they are first looked at. */
export const scoredNodes = memoize((/** @type {Scene} */ scene) => {
  const ids = new Set(scene.steps.filter(({ kind }) => kind === "candidate").map(({ node }) => node));
  return [...ids].map((id) => scene.nodes[id]);
});

/** @param {Scene} scene @param {SceneNode} node */
export const nodeTitle = (scene, node) => conditions(scene, node).join(" and ") || "The whole table";

/** The paths of the nodes that were decided by hand. @param {Link} link */
export const byHand = ({ settings }) => new Set(settings.forced?.map((choice) => choice.split(":", 1)[0]));
