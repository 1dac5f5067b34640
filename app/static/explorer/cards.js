// The cards and their tabs. A panel is mounted when it is first opened, and drawn only while it is open.

import { html, nothing, render, repeat } from "lit-html";
import { hidesAhead } from "treestep/core/guessing";
import { div, findAll } from "treestep/ui/dom";
import { icon } from "treestep/ui/icons";

/** @type {CardName[][]} */
export const CARD_ROWS = [
  ["tree", "space"],
  ["candidates", "curve", "working"],
];
const CARDS = CARD_ROWS.flat();
/** The order of tabs on a phone, which shows few at once. Homework needs the working early. @type {CardName[]} */
const COMPACT_ORDER = ["tree", "working", "space", "candidates", "curve"];
/** The cards presented until the teacher chooses. Panels that were opened or enlarged are added. */
const PICTURES = ["tree", "space"];

/** @typedef {{ name: CardName, tabs: Panel[], open: Panel }} Card */
/** @typedef {{ body: HTMLElement, controls: HTMLElement, view?: View }} Slot */

const COVER = html`<p class="empty" role="tabpanel" aria-label="Hidden">This panel would give the answers away, so it is hidden while you guess.</p>`;

/** @param {Panel} panel @param {Scene} scene */
const suits = ({ subject }, scene) =>
  subject === "any" || (subject === "ensemble") === Boolean(scene.ensemble);

/** @param {Panel} panel @param {State} state */
const nameOf = (panel, state) => panel.name?.(state) ?? panel.title;

/** Every panel that the link allows, in its card. @param {Panel[]} panels @param {Explorer} explorer */
function offered(panels, explorer) {
  const placed = panels
    .filter((panel) => suits(panel, explorer.state.scene) && (panel.available?.(explorer) ?? true))
    .map((panel) => {
      const first = panel.firstInCard?.(explorer);
      return { panel, card: first ?? panel.card, order: first ? -1 : panel.order };
    })
    .sort((a, b) => CARDS.indexOf(a.card) - CARDS.indexOf(b.card) || a.order - b.order);
  const wanted = placed.filter(({ panel }) => explorer.state.link.view.panels?.split(",").includes(panel.id));
  return wanted.length ? wanted : placed;
}

/** The panels that a link presents. @param {ReturnType<Explorer["offered"]>} offered @param {Link["view"]} view */
export function presented(offered, { present, panels, tabs, enlarged }) {
  if (!present) return offered;
  const chosen = offered.filter(({ panel }) => present.split(",").includes(panel.id));
  if (chosen.length) return chosen;
  return offered.filter(
    ({ panel, card }) =>
      panels || PICTURES.includes(card) || card === enlarged || tabs?.split(",").includes(panel.id),
  );
}

/** The cards on show. A compact explorer has one, with every tab. @param {Panel[]} panels @param {Explorer} explorer @param {boolean} compact @returns {Card[]} */
function arrange(panels, explorer, compact) {
  const { view } = explorer.state.link;
  const placed = presented(offered(panels, explorer), view);
  // With all tabs in one strip, each card's first tab comes first.
  const firsts = COMPACT_ORDER.flatMap((name) => placed.find(({ card }) => card === name) ?? []);
  const ordered = compact ? new Set([...firsts, ...placed]) : placed;
  const recent = view.tabs?.split(",") ?? [];
  const groups = Map.groupBy(ordered, ({ card }) => (compact ? CARDS[0] : card));
  const cards = [...groups].map(([name, entries]) => {
    const tabs = entries.map(({ panel }) => panel);
    const open = tabs.reduce((best, tab) => (recent.indexOf(tab.id) > recent.indexOf(best.id) ? tab : best));
    return { name, tabs, open };
  });
  const enlarged = cards.filter((card) => card.name === view.enlarged);
  return enlarged.length ? enlarged : cards;
}

/** @param {KeyboardEvent} event */
function onTabKey(event) {
  const tabs = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")];
  const from = tabs.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  const to = { ArrowLeft: from - 1, ArrowRight: (from + 1) % tabs.length, Home: 0, End: -1 }[event.key];
  if (to === undefined || tabs.length === 1) return;
  event.preventDefault();
  tabs.at(to)?.focus();
  tabs.at(to)?.click();
}

/** @param {Card} card @param {Explorer} explorer */
function tabList({ tabs, open }, { state, act }) {
  /** @param {Panel} tab */
  const button = (tab) =>
    html`<button type="button" role="tab" aria-selected=${tab === open} tabindex=${tab === open ? 0 : -1}
      data-title=${tabs.length > 1 ? nameOf(tab, state) : ""} @click=${() => act.openPanel(tab.id)}>${(tabs.length === 1 && tab.heading?.(state)) || nameOf(tab, state)}</button>`;
  return html`<div class="tabs" role="tablist" aria-label="Panels" @keydown=${onTabKey}>${repeat(tabs, (tab) => tab.id, button)}</div>`;
}

/** @param {Card} card @param {Explorer} explorer */
function enlargeButton({ name, open }, { state, act }) {
  const enlarged = state.link.view.enlarged === name;
  const label = enlarged ? "Show all panels" : `Enlarge ${open.heading?.(state) ?? nameOf(open, state)}`;
  return html`<button type="button" class="quiet enlarge" aria-label=${label} title=${label}
    @click=${() => act.changeView({ enlarged: enlarged ? "" : name })}>${icon(enlarged ? "shrink" : "enlarge")}</button>`;
}

/** Centre each open tab in a strip that is too long for its card. @param {HTMLElement} row */
function revealOpenTabs(row) {
  for (const tab of findAll(row, ".tabs > [aria-selected=true]")) {
    const strip = /** @type {HTMLElement} */ (tab.parentElement);
    strip.scrollLeft = tab.offsetLeft - (strip.clientWidth - tab.offsetWidth) / 2;
  }
}

/** @param {Panel} panel @returns {Slot} */
function createSlot({ id, title }) {
  const body = Object.assign(document.createElement("div"), { className: "panel", tabIndex: 0 });
  body.role = "tabpanel";
  body.ariaLabel = title;
  body.dataset.panel = id;
  return { body, controls: div("card-controls") };
}

/** @param {HTMLElement[]} rows The upper and the lower row. @param {Panel[]} panels @param {Explorer} explorer */
export function createCards(rows, panels, explorer) {
  const slots = new Map(panels.map((panel) => [panel, createSlot(panel)]));
  const slotOf = (/** @type {Panel} */ panel) => /** @type {Slot} */ (slots.get(panel));
  /** @type {Card[]} */
  let cards = [];
  let wasOpen = "";
  const covered = (/** @type {Card} */ { open }) => open.revealsAnswers && hidesAhead(explorer.state);

  /** @param {Card} card */
  function cardTemplate(card) {
    const alone = cards.length === 1 && explorer.state.link.view.enlarged !== card.name;
    const { controls, body } = slotOf(card.open);
    return html`<section class="card" data-card=${card.name}>
      <div class="card-bar">${tabList(card, explorer)}${covered(card) ? nothing : controls}${alone ? nothing : enlargeButton(card, explorer)}</div>
      ${covered(card) ? COVER : body}
    </section>`;
  }

  return {
    /** Lay the cards out, and give the views that are on show. @param {boolean} compact */
    arrange(compact) {
      cards = arrange(panels, explorer, compact);
      rows.forEach((row, at) => {
        const own = cards.filter((card) => CARD_ROWS[at].includes(card.name));
        row.hidden = own.length === 0;
        const content = repeat(own, (card) => card.name, cardTemplate);
        render(content, row);
      });
      const opened = cards.map(({ open }) => open.id).join();
      if (opened !== wasOpen) rows.forEach(revealOpenTabs);
      wasOpen = opened;
      return cards.flatMap((card) => {
        if (covered(card)) return [];
        const slot = slotOf(card.open);
        slot.view ??= card.open.mount(slot.body, slot.controls, explorer);
        return [slot.view];
      });
    },
    offered: () => offered(panels, explorer),
    showing: (/** @type {string} */ id) => cards.some(({ open }) => open.id === id),
  };
}
