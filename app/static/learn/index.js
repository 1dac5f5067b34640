// The list of lessons, with those that this browser has finished.

import { html, nothing, render } from "lit-html";
import { icon } from "treestep/icons";
import { markFinished } from "treestep/learn/progress";

markFinished((item, finished) => {
  const badge = html`<span class="badge good">${icon("check")} Finished</span>`;
  render(finished ? badge : nothing, /** @type {HTMLElement} */ (item.querySelector(".standing")));
});
