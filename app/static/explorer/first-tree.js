// A large ensemble's first tree, to show while the others grow. A tree is the same however many follow it.

import { config } from "treestep/core/config";
import { changed } from "treestep/core/link";
import { ApiError } from "treestep/core/request";

/** Below this many rows × trees, the whole ensemble arrives about as soon as its first tree. */
const LEAST_WORK = 50_000;

/**
 * The link and scene of the first tree alone. Null if the ensemble is too small to need it.
 * @param {Source} source @param {Link} link @param {Watch} watch
 */
export async function firstTreeOf(source, link, watch) {
  const { ensemble = ["none"], trees = [config.options.growing.trees.default] } = link.settings;
  const many = ensemble[0] !== "none" && Number(trees[0]) > 1 && !link.view.member;
  if (!many || !source.served || source.peek(link, "scene")) return null;
  const alone = { ...link, step: 1, settings: changed(link.settings, { trees: ["1"] }) };
  try {
    /** @type {Scene} */
    const scene = await source.get(alone, "scene", {}, watch);
    return scene.table.rows * Number(trees[0]) >= LEAST_WORK ? { link: alone, scene } : null;
  } catch (error) {
    // The request for the whole ensemble will fail too, and that one reports the error.
    if (error instanceof ApiError) return null;
    throw error;
  }
}
