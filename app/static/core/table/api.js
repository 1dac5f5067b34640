// The requests about a table itself. They take only the reading settings.

import { config } from "treestep/core/config";
import { request } from "treestep/core/request";

/** @param {string} name */
const isReading = (name) => Object.hasOwn(config.options.reading, name);

/** The settings that say how the table is read. @param {Link["settings"]} settings */
export const readingSettings = (settings) =>
  Object.fromEntries(Object.entries(settings).filter(([name]) => isReading(name)));

/** All the others. @param {Link["settings"]} settings */
export const growingSettings = (settings) =>
  Object.fromEntries(Object.entries(settings).filter(([name]) => !isReading(name)));

/** @param {Record<string, string>} params @param {Corrections} settings */
export const tableQuery = (params, settings) => [
  ...Object.entries(params),
  ...Object.entries(readingSettings(settings)).flatMap(([name, values]) =>
    values.map((value) => [name, value]),
  ),
];

/** @param {File} file @param {Corrections} settings @param {Watch} watch @returns {Promise<Inspection & { id: string }>} */
export const upload = (file, settings, watch) =>
  request("tables", tableQuery({ name: file.name }, settings), watch, file);

/** @param {File} file @param {Corrections} settings @param {Watch} watch @returns {Promise<Outline>} */
export const outline = (file, settings, watch) => request("outline", tableQuery({}, settings), watch, file);

/** @param {string} table @param {Corrections} settings @param {Watch} watch @returns {Promise<Inspection>} */
export const inspect = (table, settings, watch) => request("inspect", tableQuery({ table }, settings), watch);

/** @param {string} table @param {Corrections} settings @param {Watch} watch @returns {Promise<{ id: string }>} */
export const pin = (table, settings, watch) =>
  request("pin", tableQuery({ table }, settings), watch, new Blob());

/** @param {Link} link @param {number} start @param {Watch} watch @returns {Promise<CellPage>} */
export const cellPage = ({ table, settings }, start, watch) =>
  request("cells", tableQuery({ table, start: String(start) }, settings), watch);

/** @param {Pick<Link, "table" | "settings">} link @param {TableEdit[]} edits @param {Watch} watch @returns {Promise<Edited>} */
export function sendEdits({ table, settings }, edits, watch) {
  const body = new Blob([JSON.stringify(edits)], { type: "application/json" });
  return request("edits", tableQuery({ table }, settings), watch, body);
}
