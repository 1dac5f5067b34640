// The tree so far.

import { TreeView } from "treestep/panels/tree/view";

/** @type {Panel} */
export default {
  id: "tree",
  title: "Tree",
  card: "tree",
  order: 10,
  mount: (body, controls, explorer) => new TreeView(body, controls, explorer),
};
