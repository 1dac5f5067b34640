// Predicting a whole file: choosing it, listing its predictions, and saving them.

import { html, nothing } from "lit-html";
import { amount, count, plural } from "treestep/core/format";
import { treeQuery } from "treestep/core/link";
import { swatch } from "treestep/core/palette";
import { valuesIn } from "treestep/core/predicted-row";
import { request } from "treestep/core/request";
import { openDialog } from "treestep/ui/dialog";
import { saveBlob } from "treestep/ui/download";
import { privacyNote } from "treestep/ui/privacy";

/**
 * The reply of `api/predictions`. It lists the first rows and columns, and `csv` holds them all.
 * @typedef {{
 *   total: number, counts: number[], notes: string[], names: string[], columns: number, csv: string,
 *   rows: { prediction: string | number, cells: string[], row: Row }[],
 * }} Predictions
 */

/** Without it, Excel reads UTF-8 as the system's own encoding. */
const BYTE_ORDER_MARK = "\uFEFF";

/** @param {Explorer} explorer */
export function chooseFile(explorer) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => input.files?.length && predictFile(explorer, input.files[0]));
  input.click();
}

/** @param {Explorer} explorer @param {File} file */
async function predictFile(explorer, file) {
  const { link, awaited, scene } = explorer.state;
  const query = `${new URLSearchParams({ name: file.name })}&${treeQuery(awaited ?? link)}`;
  /** @type {Predictions | undefined} */
  const reply = await explorer.act.attempt((watch) => request("predictions", query, watch, file));
  if (reply) showPredictions(explorer, scene, file.name, reply);
}

/** @param {Scene} scene @param {string | number} prediction */
const answer = ({ classes, class_names: names }, prediction) =>
  typeof prediction === "string"
    ? html`${swatch(classes.indexOf(prediction))} <bdi>${names[classes.indexOf(prediction)]}</bdi>`
    : amount(prediction);

/** @param {Predictions} reply */
function leftOut({ rows, total, names, columns }) {
  const parts = [
    rows.length < total && `${count(rows.length)} of ${plural(total, "row")}`,
    names.length < columns && `${count(names.length)} of ${plural(columns, "column")}`,
  ].filter(Boolean);
  return parts.length ? `The first ${parts.join(" and ")} are listed. The download has them all.` : "";
}

/** @param {Explorer} explorer @param {Scene} scene @param {string} name @param {Predictions} reply */
function showPredictions(explorer, scene, name, reply) {
  const { total, counts, notes, names, rows, csv } = reply;
  const dialog = openDialog(explorer.root, { title: `Predictions for ${name}`, width: "46rem" });

  function save() {
    const file = new Blob([BYTE_ORDER_MARK, csv], { type: "text/csv" });
    saveBlob(file, `${name.replace(/\.\w+$/, "")}_predictions.csv`);
  }

  /** @param {Row} row */
  function explain(row) {
    dialog.close();
    explorer.act.goTo(Infinity);
    explorer.act.setProbe({ values: valuesIn(explorer.state.scene, row), path: [] });
  }

  /** @param {Predictions["rows"][number]} listed @param {number} at */
  const line = ({ prediction, cells, row }, at) => html`<tr>
    <td class="number muted">${at + 1}</td>
    <th scope="row">${answer(scene, prediction)}</th>
    <td><button type="button" class="quiet" aria-label="Why? Row ${at + 1}" @click=${() => explain(row)}>Why?</button></td>
    ${cells.map((cell) => html`<td class="clip" title=${cell}><bdi>${cell}</bdi></td>`)}
  </tr>`;
  const classCounts = counts.flatMap((rows, at) =>
    rows ? html`<li>${answer(scene, scene.classes[at])} <b>${count(rows)}</b></li>` : [],
  );
  dialog.draw(html`<div class="predictions">
    <p>The finished ${scene.ensemble ? "ensemble" : "tree"} predicts <b><bdi>${scene.table.target}</bdi></b> for ${plural(total, "row")}.</p>
    ${classCounts.length ? html`<ul aria-label="Rows of each class">${classCounts}</ul>` : nothing}
    ${notes.map((note) => html`<p class="notice">${note}</p>`)}
    <div class="predictions-list" role="group" aria-label="Predictions" tabindex="0">
      <table class="data">
        <thead><tr>
          <th scope="col" class="number">Row</th>
          <th scope="col" colspan="2">Prediction</th>
          ${names.map((each) => html`<th scope="col" class="clip" title=${each}><bdi>${each}</bdi></th>`)}
        </tr></thead>
        <tbody>${rows.map(line)}</tbody>
      </table>
    </div>
    <p class="muted small" ?hidden=${!leftOut(reply)}>${leftOut(reply)}</p>
    ${privacyNote()}
    <div class="actions"><button type="button" class="primary" data-once @click=${save}>Download as CSV</button></div>
  </div>`);
}
