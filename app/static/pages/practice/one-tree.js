// Practice is about one tree, so it has no ensembles.

import { config } from "treestep/core/config";
import { changed } from "treestep/core/link";

const ENSEMBLE_SETTINGS = Object.entries(config.settingRules.appliesWith).flatMap(
  ([name, [other, values]]) => (other === "ensemble" && !values.includes("none") ? name : []),
);
const UNSET = Object.fromEntries(["ensemble", ...ENSEMBLE_SETTINGS].map((name) => [name, []]));

/** The link without an ensemble's settings. @param {Link} link @returns {Link} */
export const oneTree = (link) => ({
  ...link,
  settings: changed(link.settings, UNSET),
  view: changed(link.view, { member: "" }),
});
