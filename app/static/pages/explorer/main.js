// The explorer page, on the server's data and tied to the address.

import { config } from "treestep/core/config";
import { parseLink } from "treestep/core/link";
import { liveSource } from "treestep/core/source";
import { bindAddress } from "treestep/explorer/address";
import { keepTableInLink } from "treestep/pages/header-links";
import { openPage } from "treestep/pages/page";
import { messageOf, receiveTables } from "treestep/ui/share/receiving";

/** A table leaves the address once it is stored, or it would travel on with links to other tables. */
async function takeTablesFromAddress() {
  try {
    const { address, warning } = await receiveTables(new URL(location.href));
    if (address.href !== location.href) history.replaceState(null, "", address);
    return warning;
  } catch (error) {
    const message = `This link could not be opened. ${messageOf(error)}`;
    // The link's settings and talk belong to its table.
    const { fixed } = parseLink(location.search, "").view;
    history.replaceState(null, "", fixed ? "?fixed=1" : location.pathname);
    return message;
  }
}

const problem = await takeTablesFromAddress();
const firstTable = config.firstExample;
const link = parseLink(location.search, firstTable);
document.body.classList.toggle("fixed-link", Boolean(link.view.fixed));
// A frame in a course page is no place for the whole app.
if (link.view.fixed) document.querySelector(".brand")?.setAttribute("target", "_blank");
const source = { ...liveSource(), live: !link.view.fixed };
const explorer = await openPage({ source, link, fallback: firstTable });
if (explorer) {
  if (problem) explorer.act.say(problem, "error");
  bindAddress(explorer, firstTable, explorer.linkOnShow);
  keepTableInLink(explorer, "practice");
}
