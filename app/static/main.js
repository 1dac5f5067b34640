// The explorer page, on the server's data and tied to the address.

import { bindAddress } from "treestep/address";
import { config } from "treestep/config";
import { parseLink } from "treestep/link";
import { openPage } from "treestep/page";
import { liveSource } from "treestep/source";

const firstTable = config.firstExample;
const explorer = await openPage({
  source: liveSource(config.root),
  link: parseLink(location.search, firstTable),
  fallback: firstTable,
});
if (explorer) bindAddress(explorer, firstTable);
