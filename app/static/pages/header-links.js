// The header's links between the explorer and Practice take the table and its settings along.

import { treeQuery } from "treestep/core/link";

/** @param {Explorer} explorer @param {string} page "" for the explorer. */
export function keepTableInLink(explorer, page) {
  const anchor = document.querySelector(`.pages a[data-page="${page}"]`);
  const address = anchor?.getAttribute("href");
  const write = () => anchor?.setAttribute("href", `${address}?${treeQuery(explorer.state.link)}`);
  explorer.subscribe(({ scene }, before) => scene !== before.scene && write());
  write();
}
