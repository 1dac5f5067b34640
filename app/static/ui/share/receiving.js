// Stores the tables that a link carries, and asks for the files that it could not.

import { html } from "lit-html";
import { config } from "treestep/core/config";
import { parseLink } from "treestep/core/link";
import { ApiError, request, Unreachable } from "treestep/core/request";
import { upload } from "treestep/core/table/api";
import { openDialog } from "treestep/ui/dialog";
import { find } from "treestep/ui/dom";
import { privacyNote } from "treestep/ui/privacy";
import { splitAddress, withIds } from "treestep/ui/share/fragment";

/** Any other error is a bug, and is rethrown. @param {unknown} error */
export function messageOf(error) {
  if (error instanceof ApiError || error instanceof Unreachable) return error.message;
  throw error;
}

/** The address that a text holds, if it is a link that carries a table. @param {string} text */
export function carryingLink(text) {
  const url = /^https?:\/\/\S+$/.test(text.trim()) && URL.canParse(text) && new URL(text);
  return url && splitAddress(url).packed.size ? url : null;
}

/** @param {string} table */
const isMissing = (table) =>
  request("parent", { table }).then(
    () => false,
    (error) => error instanceof ApiError && error.status === 404,
  );

/** How the link, or the first slide on this table, reads it. @param {URL} url @param {string} table */
function settingsOf({ search, hash }, table) {
  const links = [search, ...hash.replace(/^#talk=/, "").split(";")].map((query) => parseLink(query, ""));
  return links.find((link) => link.table === table)?.settings ?? {};
}

/** Gives the id of the file that was chosen, or null. @param {string} name @param {Corrections} settings @returns {Promise<string | null>} */
function askForFile(name, settings) {
  return new Promise((resolve) => {
    const dialog = openDialog(document.body, {
      title: "This link needs a file",
      onClose: () => resolve(null),
    });
    const chooser = Object.assign(document.createElement("input"), { type: "file", hidden: true });

    function draw(refusal = "", reading = false) {
      dialog.draw(html`<p>The link does not carry its table, <b><bdi>${name}</bdi></b>. Get that file from whoever sent the link, and choose it here. The link’s tree and step then open.</p>
        ${privacyNote()}
        <p class="notice bad" role="alert" ?hidden=${!refusal}>${refusal}</p>
        <div class="actions">
          <button type="button" @click=${dialog.close}>Go on without it</button>
          <button type="button" class="primary" ?disabled=${reading} @click=${() => chooser.click()}>${reading ? "Reading…" : "Choose the file"}</button>
        </div>${chooser}`);
    }

    chooser.addEventListener("change", async () => {
      const [file] = chooser.files ?? [];
      chooser.value = "";
      if (!file) return;
      if (file.size > config.mostBytes) return draw(`${file.name}: ${config.tooLarge}`);
      draw("", true);
      try {
        // An id is a hash of the name too, which a download may have changed.
        resolve((await upload(new File([file], name), settings, {})).id);
        dialog.close();
      } catch (error) {
        draw(`${file.name}: ${messageOf(error)}`);
      }
    });
    draw();
    find(dialog.body, ".primary").focus();
  });
}

/** The address with each table's id here, and a warning if a file was not the sender's. @param {URL} url */
export async function receiveTables(url) {
  const { bare, packed, files } = splitAddress(url);
  /** @type {Map<string, string>} */
  const ids = new Map();
  let warning = "";
  for (const [name, text] of packed) ids.set(name, (await request("unpack", {}, {}, new Blob([text]))).id);
  for (const { id, name } of files) {
    const chosen = (await isMissing(id)) && (await askForFile(name, settingsOf(bare, id)));
    if (chosen) ids.set(id, chosen);
    if (chosen && chosen !== id)
      warning = `The file that you chose is not exactly the sender’s “${name}”, so this tree may not be theirs.`;
  }
  return { address: withIds(bare, ids), warning };
}
