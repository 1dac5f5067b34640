// The list of lessons, with those that this browser has finished.

import { html, nothing, render } from "lit-html";
import { markFinished } from "treestep/pages/learn/progress";
import { find } from "treestep/ui/dom";
import { icon } from "treestep/ui/icons";

markFinished((item, finished) => {
  const badge = html`<span class="badge good">${icon("check")} Finished</span>`;
  render(finished ? badge : nothing, find(item, ".standing"));
});
