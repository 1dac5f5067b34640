// The explorer page, on the server's data and tied to the address.

import { bindAddress } from "treestep/address";
import { carryTo } from "treestep/carry";
import { config } from "treestep/config";
import { parseLink } from "treestep/link";
import { openPage } from "treestep/page";
import { liveSource } from "treestep/source";

const firstTable = config.firstExample;
const link = parseLink(location.search, firstTable);
document.body.classList.toggle("fixed-link", Boolean(link.view.fixed));
// A frame in a course page is no place for the whole app.
if (link.view.fixed) document.querySelector(".brand")?.setAttribute("target", "_blank");
const explorer = await openPage({
  source: { ...liveSource(config.root), live: !link.view.fixed },
  link,
  fallback: firstTable,
});
if (explorer) {
  bindAddress(explorer, firstTable, explorer.linkOnShow);
  carryTo(explorer, "practice");
}
