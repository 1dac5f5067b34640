// The requests about tables that do not go through a Source: they send a body, or ask of no tree.

import { config } from "treestep/core/config";
import { request } from "treestep/core/request";

/** @param {Corrections} settings @param {boolean} reading Whether to keep the reading settings, or the rest. */
export const sifted = (settings, reading) =>
  Object.fromEntries(
    Object.entries(settings).filter(([name]) => Object.hasOwn(config.options.reading, name) === reading),
  );

/** @param {string} route @param {Record<string, string>} params @param {Corrections} settings */
export function address(route, params, settings) {
  const query = new URLSearchParams(params);
  for (const [name, values] of Object.entries(sifted(settings, true))) {
    for (const value of values) query.append(name, value);
  }
  return `${config.root}api/${route}?${query}`;
}

/** @param {File} file @param {Corrections} settings @param {Watch} watch @returns {Promise<Inspection & { id: string }>} */
export const upload = (file, settings, watch) =>
  request(address("tables", { name: file.name }, settings), watch, { method: "POST", body: file });

/** @param {File} file @param {Corrections} settings @param {Watch} watch @returns {Promise<Outline>} */
export const outline = (file, settings, watch) =>
  request(address("outline", {}, settings), watch, { method: "POST", body: file });

/** @param {string} table @param {Corrections} settings @param {Watch} watch @returns {Promise<Inspection>} */
export const inspect = (table, settings, watch) => request(address("inspect", { table }, settings), watch);

/** @param {string} table @param {Corrections} settings @param {Watch} watch @returns {Promise<{ id: string }>} */
export const pin = (table, settings, watch) =>
  request(address("pin", { table }, settings), watch, { method: "POST" });

/** @param {Link} link @param {number} start @param {Watch} watch @returns {Promise<CellPage>} */
export const cellPage = ({ table, settings }, start, watch) =>
  request(address("cells", { table, start: String(start) }, settings), watch);

/** @param {Pick<Link, "table" | "settings">} link @param {TableEdit[]} edits @param {Watch} watch @returns {Promise<Edited>} */
export const sendEdits = ({ table, settings }, edits, watch) =>
  request(address("edits", { table }, settings), watch, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(edits),
  });
