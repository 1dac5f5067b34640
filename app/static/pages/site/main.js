// What every page of a static site does besides its own job: it gets ready for the rest of the visit, and the next.

import { config } from "treestep/core/config";
import { parseLink, treeQuery } from "treestep/core/link";
import { startEngine } from "treestep/core/site/engine";
import { prebuiltReply } from "treestep/core/site/prebuilt";
import { keepForOffline } from "treestep/pages/site/offline";
import { mountWaiting } from "treestep/pages/site/waiting";
import { afterPaint } from "treestep/ui/after-paint";

/** A page need not have a picture near its top. */
const LONGEST_WAIT_MS = 3000;

/** Only some browsers tell. */
function isMetered() {
  const { saveData, type, effectiveType = "" } = Reflect.get(navigator, "connection") ?? {};
  return Boolean(saveData) || type === "cellular" || effectiveType.endsWith("2g");
}

function firstPicture() {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(observer.disconnect()));
    observer.observe(document.body, { subtree: true, attributeFilter: ["data-shown"] });
    setTimeout(resolve, LONGEST_WAIT_MS);
  }).then(afterPaint);
}

/** The explorer asks for it only when all its modules have loaded. */
function fetchFirstScene() {
  const query = treeQuery(parseLink(location.search, config.firstExample));
  prebuiltReply("scene", new URLSearchParams(query)).catch(() => {});
}

if (document.querySelector(".whole-page")) fetchFirstScene();
mountWaiting();
await firstPicture();
// A course page may frame many fixed explorers, and each Python takes much memory.
const frugal = isMetered() || Boolean(new URLSearchParams(location.search).get("fixed"));
if (!frugal) await startEngine();
document.documentElement.dataset.offline = await keepForOffline(frugal);
