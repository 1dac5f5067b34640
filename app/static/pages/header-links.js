// The header's links between the explorer and Practice take the table and its settings along.

import { config } from "treestep/core/config";
import { treeQuery } from "treestep/core/link";

/** @param {Explorer} explorer @param {string} page "" for the explorer. */
export function keepTableInLink(explorer, page) {
  const address = config.root + page;
  const anchor = document.querySelector(`.pages a[href="${address}"]`);
  const write = () => anchor?.setAttribute("href", `${address}?${treeQuery(explorer.state.link)}`);
  explorer.subscribe(({ scene }, before) => scene !== before.scene && write());
  write();
}
