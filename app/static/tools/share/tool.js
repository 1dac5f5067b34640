// The header's Share menu: links, the talk, and files to save.

import { html, nothing } from "lit-html";
import { present } from "treestep/tools/present/bar";
import { addToTalk, openTalk } from "treestep/tools/present/editor";
import { openShare } from "treestep/tools/share/dialogs";
import { exportMenu } from "treestep/tools/share/export-menu";
import { icon } from "treestep/ui/icons";
import { createMenu } from "treestep/ui/menu";

/** @param {Explorer} explorer */
const links = (explorer) =>
  html`<button type="button" class="menu-item" @click=${() => openShare(explorer, false)}>Copy a link to this step<small>With a QR code for the room</small></button>
    <button type="button" class="menu-item" @click=${() => openShare(explorer, true)}>Embed in a course page</button>
    <div class="export-line" role="group" aria-label="Your talk">
      <span aria-hidden="true">Your talk</span>
      <button type="button" class="menu-item" @click=${() => addToTalk(explorer)}>Add this step</button>
      <button type="button" class="menu-item" @click=${() => openTalk(explorer)}>Edit and play</button>
    </div>
    <hr />`;

/** @type {Tool} */
export default {
  id: "share",
  order: 90,
  mount(host, explorer) {
    const { live } = explorer.source;
    const name = live ? "Share" : "Save";
    const menu = createMenu(host, { name });
    /** @type {Scene | undefined} */
    let drawn;

    /** What can be saved depends on the tree, and not on the step. @param {State} state */
    function draw({ scene }) {
      if (scene === drawn) return;
      drawn = scene;
      menu.draw(
        html`${icon("share")}<span>${name}</span>`,
        html`<button type="button" class="menu-item present" @click=${() => present(explorer)}>Present</button>
        ${live ? links(explorer) : nothing}${exportMenu(explorer)}`,
      );
    }

    return { draw };
  },
};
