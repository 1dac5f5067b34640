// The header's Share menu.

import { exportMenu } from "treestep/export/menu";
import { createMenu } from "treestep/menu";

/** @type {Tool} */
export default {
  id: "share",
  order: 90,
  mount(host, explorer) {
    const menu = createMenu(host, { name: "Share" });
    // Nothing in it depends on the step or the tree.
    menu.draw(explorer.source.live ? "Share" : "Save", exportMenu(explorer));
    return { draw() {} };
  },
};
