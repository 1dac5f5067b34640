// The explorer page, on the server's data and tied to the address.

import { config } from "treestep/core/config";
import { parseLink } from "treestep/core/link";
import { liveSource } from "treestep/core/source";
import { bindAddress } from "treestep/explorer/address";
import { keepTableInLink } from "treestep/pages/header-links";
import { openPage } from "treestep/pages/page";

const firstTable = config.firstExample;
const link = parseLink(location.search, firstTable);
document.body.classList.toggle("fixed-link", Boolean(link.view.fixed));
// A frame in a course page is no place for the whole app.
if (link.view.fixed) document.querySelector(".brand")?.setAttribute("target", "_blank");
const source = { ...liveSource(), live: !link.view.fixed };
const explorer = await openPage({ source, link, fallback: firstTable });
if (explorer) {
  bindAddress(explorer, firstTable, explorer.linkOnShow);
  keepTableInLink(explorer, "practice");
}
