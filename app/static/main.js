// The explorer page: one explorer, with every panel and tool, tied to the address.

import { bindAddress } from "treestep/address";
import { config } from "treestep/config";
import { createExplorer } from "treestep/explorer";
import { parseLink } from "treestep/link";
import { liveSource } from "treestep/source";

/** The modules' default exports. One that fails to load is reported and left out. @param {string[]} names */
async function load(names) {
  const modules = await Promise.all(names.map((name) => import(name).catch(reportError)));
  return modules.flatMap((module) => module?.default ?? []);
}

/** @param {number | null} step */
function onShown(step) {
  if (step === null) delete document.body.dataset.step;
  else document.body.dataset.step = String(step);
}

/** @param {State} state */
function dressPage({ scene, link, theme }) {
  document.title = `${scene.table.name} · treestep`;
  document.documentElement.style.colorScheme = link.view.theme ? theme : "";
}

const firstTable = config.firstExample;
const explorer = await createExplorer(/** @type {HTMLElement} */ (document.querySelector(".explorer")), {
  source: liveSource(config.root),
  link: parseLink(location.search, firstTable),
  // They load while the first tree is fetched.
  panels: load(config.panels),
  tools: load(config.tools),
  toolbar: /** @type {HTMLElement} */ (document.querySelector(".toolbar")),
  keys: document.documentElement,
  fallback: firstTable,
  onShown,
});
if (explorer) {
  bindAddress(explorer, firstTable);
  dressPage(explorer.state);
  explorer.subscribe((state, before) => state.link !== before.link && dressPage(state));
}
