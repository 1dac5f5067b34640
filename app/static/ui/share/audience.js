// Who can open a link.

import { html, nothing } from "lit-html";
import { config } from "treestep/core/config";
import { addressChoices, addressOf, isLocalOnly, pickAddress } from "treestep/ui/share/addresses";

export function localOnlyNotice() {
  const why = config.site
    ? "This copy of the site is on your own computer. Publish its folder, and share from there."
    : "treestep is serving this computer only.";
  return isLocalOnly()
    ? html`<p class="notice warn"><b>Others cannot open this link.</b> ${why}</p>`
    : nothing;
}

/** Such a link's address does not matter to somebody who has a treestep. */
export const pasteNote = () =>
  isLocalOnly()
    ? html`<p class="muted small">Somebody who has treestep too can still paste it into <b>Open a table</b>.</p>`
    : nothing;

/** On a computer with several networks, the one that links are for. @param {() => void} onPick */
export function networkPicker(onPick) {
  const choices = addressChoices();
  if (choices.length < 2) return nothing;
  const pick = (/** @type {{ currentTarget: HTMLSelectElement }} */ { currentTarget }) => {
    pickAddress(currentTarget.value);
    onPick();
  };
  return html`<div class="share-network">
    <label>Network
      <select @change=${pick}>
        ${choices.map(({ url, adapter }) => html`<option value=${url} ?selected=${new URL(url).href === addressOf()}>${new URL(url).hostname} (${adapter})</option>`)}
      </select>
    </label>
    <p class="muted small">If students cannot open the link, try another network.</p>
  </div>`;
}

/** The ways to reach others from loopback. @param {() => void} saveCopy @param {boolean} embedding */
export function otherWays(saveCopy, embedding) {
  const serving = embedding
    ? html`<b>To embed the live explorer,</b> publish it with <code>treestep site</code>, or run it on a server with <code>treestep --public-url ADDRESS</code>. The manual has both recipes.`
    : html`<b>For a class on your network,</b> stop treestep and start it again with <code>treestep --lan</code>. This dialog then shows the students’ link and its QR code.`;
  return html`<ul class="other-ways">
    <li><p>${serving}</p></li>
    <li><p><b>For e-mail or a download,</b> save the explorer as one file. It needs no server, and it contains the table. Canvas does not run it in a page, so there students must download it.</p>
      <button type="button" @click=${saveCopy}>Save as one file</button></li>
  </ul>`;
}
