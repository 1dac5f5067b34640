// The player's keys. A control that the keyboard reached keeps its own; a button that was clicked does not,
// so that the arrows still step after the mouse has chosen a tab or a node.

import { leaveMember } from "treestep/ui/members";

const TYPING = "input:not([type=range]), select, textarea, [contenteditable], dialog, [popover]";
const PRESSABLE = "button, a, summary, [role=treeitem]";

/** @param {HTMLElement} scope @param {Explorer} explorer */
export function bindKeys(scope, explorer) {
  const { act } = explorer;
  /** @type {Record<string, () => void>} */
  const commands = {
    ArrowRight: () => act.advance(1),
    ArrowLeft: () => act.advance(-1),
    Home: () => act.goTo(0),
    End: () => act.goTo(Infinity),
    " ": () => act.play(!explorer.state.playing),
  };
  let pointing = false;

  /** @param {KeyboardEvent} event @param {boolean} capturing */
  function onKey(event, capturing) {
    const { target, key } = event;
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (!(target instanceof Element) || target.closest(TYPING)) return;
    if ((target.closest(".explorer") ?? explorer.root) !== explorer.root) return;
    if (key === "Escape" && !capturing && !scope.querySelector(":popover-open")) leave();
    const pressable = target.matches(PRESSABLE);
    const ours = capturing ? pressable && pointing : !(pressable && key === " ");
    if (!ours || !Object.hasOwn(commands, key)) return;
    event.preventDefault();
    event.stopPropagation();
    commands[key]();
  }

  function leave() {
    if (explorer.state.trying) act.trySplit(null);
    else if (explorer.state.link.view.enlarged) act.changeView({ enlarged: "" });
    else leaveMember(explorer);
  }

  let pressed = false;
  const options = { capture: true };
  scope.addEventListener("pointerdown", () => (pressed = true), options);
  scope.addEventListener("keydown", () => (pressed = false), options);
  scope.addEventListener("focusin", () => (pointing = pressed), options);
  scope.addEventListener("keydown", (event) => onKey(event, true), options);
  scope.addEventListener("keydown", (event) => onKey(event, false));
}
