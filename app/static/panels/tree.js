// The tree as it stands at this step.

import { TreeView } from "treestep/tree/view";

/** @type {Panel} */
export default {
  id: "tree",
  title: "Tree",
  card: "tree",
  order: 10,
  mount: (body, controls, explorer) => new TreeView(body, controls, explorer),
};
