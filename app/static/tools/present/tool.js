// The header's Present button, which becomes the presenter's controls.

import { render } from "lit-html";
import { bar, panelsMenu } from "treestep/tools/present/bar";
import { bindClicker } from "treestep/tools/present/clicker";
import { createScreen } from "treestep/tools/present/screen";
import { createMenu } from "treestep/ui/menu";

/** @type {Tool} */
export default {
  id: "present",
  order: 80,
  mount(host, explorer) {
    const lifetime = new AbortController();
    const menuHost = document.createElement("div");
    const menu = createMenu(menuHost, { name: "Panels and type size" });
    const screen = createScreen(explorer);

    function draw() {
      const { present } = explorer.state.link.view;
      screen.draw();
      if (present) menu.draw("Panels", panelsMenu(explorer));
      render(bar(explorer, menuHost), host);
    }

    bindClicker(explorer, lifetime.signal);
    document.addEventListener("fullscreenchange", draw, { signal: lifetime.signal });
    return {
      draw,
      destroy() {
        lifetime.abort();
        screen.destroy();
      },
    };
  },
};
