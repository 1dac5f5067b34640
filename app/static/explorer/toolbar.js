// The controls in the page's header.

import { div } from "treestep/ui/dom";

/** Gives a function that returns the views of the tools on show. @param {HTMLElement} toolbar @param {Tool[]} tools @param {Explorer} explorer */
export function createToolbar(toolbar, tools, explorer) {
  const slots = tools
    .toSorted((a, b) => a.order - b.order)
    .map((tool) => {
      const host = toolbar.appendChild(div("tool"));
      host.dataset.tool = tool.id;
      return { tool, host, view: /** @type {View | undefined} */ (undefined) };
    });
  return () =>
    slots.flatMap((slot) => {
      slot.host.hidden = !(slot.tool.available?.(explorer) ?? true);
      if (slot.host.hidden) return [];
      slot.view ??= slot.tool.mount(slot.host, explorer);
      return [slot.view];
    });
}
