// Practice is about one tree, so it has no ensembles.

import { changed } from "treestep/core/link";

const UNSET = { ensemble: [], trees: [], max_features: [], learning_rate: [] };

/** The link without an ensemble's settings. @param {Link} link @returns {Link} */
export const oneTree = (link) => ({
  ...link,
  settings: changed(link.settings, UNSET),
  view: changed(link.view, { member: "" }),
});
