// What a static site says wherever a file is opened.

import { html, nothing } from "lit-html";
import { config } from "treestep/core/config";

export const privacyNote = () =>
  config.site
    ? html`<p class="muted small">Your table is read here, in the browser. It never leaves this device unless you share it.</p>`
    : nothing;
