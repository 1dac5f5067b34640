// The keys that a presenter's clicker sends.

import { stopPresenting } from "treestep/tools/present/bar";
import { fillScreen } from "treestep/tools/present/screen";
import { pageTalk } from "treestep/tools/present/talk";

/** These keep their own keys. While presenting, a panel's list or slider does not. */
const MODAL = "dialog, [popover], textarea";

/** @param {Explorer} explorer @param {AbortSignal} signal */
export function bindClicker(explorer, signal) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, target } = event;
    const { link, trying } = explorer.state;
    const { present, enlarged } = link.view;
    if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element)) return;
    if (target.closest(present ? MODAL : `${MODAL}, .panel, select`)) return;
    const leaves = key === "Escape" && !trying && !enlarged && !document.querySelector(":popover-open");
    if (key === "PageDown" || key === "PageUp") void pageTalk(explorer, key === "PageDown" ? 1 : -1);
    else if (present && key === "F5") fillScreen();
    else if (present && leaves) stopPresenting(explorer);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  document.addEventListener("keydown", onKey, { capture: true, signal });
}
