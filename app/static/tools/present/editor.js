// The dialog in which a talk is put together.

import { html, live, nothing } from "lit-html";
import { count, plural } from "treestep/core/format";
import { linkQuery, parseSplit } from "treestep/core/link";
import { settingText } from "treestep/core/settings/labels";
import { savedTalk, saveTalk, slideOf, slidesAt, talkFragment } from "treestep/tools/present/slides";
import { lastStep, playing, slideLink, startTalk } from "treestep/tools/present/talk";
import { openDialog } from "treestep/ui/dialog";
import { find } from "treestep/ui/dom";
import { icon } from "treestep/ui/icons";
import { addressOf } from "treestep/ui/share/addresses";
import { localOnlyNotice } from "treestep/ui/share/audience";
import { copyField } from "treestep/ui/share/copy-box";
import { withParts } from "treestep/ui/share/fragment";
import { carryingLink, messageOf, receiveTables } from "treestep/ui/share/receiving";
import { createSender } from "treestep/ui/share/sending";

/** @import { Slide } from "treestep/tools/present/slides" */

/** @param {Explorer} explorer */
const currentSlide = ({ state, linkOnShow }) => slideOf(linkOnShow(), state.scene.table.name);

/** @param {Explorer} explorer */
export function addToTalk(explorer) {
  const slides = [...savedTalk(), currentSlide(explorer)];
  saveTalk(slides);
  explorer.act.say(`Added to your talk, which now has ${plural(slides.length, "link")}.`);
}

/** @param {Slide} slide */
function summary({ link: { settings, view } }) {
  const tried = parseSplit(view.try ?? "");
  const parts = [
    ...Object.entries(settings).map(([name, values]) => settingText(name, values)),
    tried && `Trying ${tried.column}`,
    view.row && "A row in Predict",
    view.guess && "Winner hidden",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Slide[]} slides @param {ReturnType<typeof createSender>} sender */
function talkLink(slides, sender) {
  const { links, parts, status, notes } = sender.pack(slides.map(({ link }) => link));
  const sent = links?.map((link, at) => ({ ...slides[at], link }));
  const address = sent && withParts(addressOf(slideLink(sent, 0, {})) + talkFragment(sent), parts);
  return html`${address ? copyField("The whole talk as one link", address) : status}${notes}${localOnlyNotice()}`;
}

/** The slides of a pasted link. One that carries its table may be from any treestep. @param {string} text */
async function pastedSlides(text) {
  const url = carryingLink(text);
  if (!url) return slidesAt(text);
  const { search, hash } = (await receiveTables(url)).address;
  return slidesAt(addressOf() + search + hash);
}

/** Saved at each key, so that no way of closing the dialog loses it. @param {number} at @param {Partial<Slide>} changes */
const edit = (at, changes) =>
  saveTalk(savedTalk().map((slide, place) => (place === at ? { ...slide, ...changes } : slide)));

/**
 * @param {Slide[]} slides @param {number} at
 * @param {{ change: (slides: Slide[]) => void, remove: (at: number, many: number) => void, play: (at: number) => void }} handlers
 */
function slideRow(slides, at, { change, remove, play }) {
  const slide = slides[at];
  const last = lastStep(slides, at);
  /** The focus goes with the link, so that it can be moved again. @param {number} to @param {string} name */
  function swap(to, name) {
    if (!slides[to]) return;
    change(slides.with(at, slides[to]).with(to, slide));
    find(document, `.slides [aria-label="${name}: link ${to + 1}"]`).focus();
  }
  /** @param {string} name @param {Parameters<typeof icon>[0]} picture @param {() => unknown} onClick */
  const tool = (name, picture, onClick, possible = true) =>
    html`<button type="button" class="quiet" data-once aria-label="${name}: link ${at + 1}" title=${name} aria-disabled=${!possible} @click=${onClick}>${icon(picture)}</button>`;
  /** @typedef {{ target: HTMLInputElement }} Typed */
  return html`<li>
    <input class="slide-title" aria-label="Title of link ${at + 1}" dir="auto" .value=${live(slide.title)}
      @input=${(/** @type {Typed} */ { target }) => edit(at, { title: target.value })} />
    <label class="slide-steps">step ${count(slide.link.step)} to
      <input type="number" min=${slide.link.step} placeholder=${last === Infinity ? "end" : last} .value=${live(String(slide.until ?? ""))}
        @input=${(/** @type {Typed} */ { target }) => edit(at, { until: Math.max(Math.trunc(target.valueAsNumber), slide.link.step) || null })} />
    </label>
    <span class="slide-tools">
      ${tool("Present from here", "play", () => play(at))}
      ${tool("Move up", "up", () => swap(at - 1, "Move up"), at > 0)}
      ${tool("Move down", "down", () => swap(at + 1, "Move down"), at < slides.length - 1)}
      ${tool("Remove", "close", () => remove(at, 1))}
    </span>
    <small class="muted clip">${summary(slide)}</small>
  </li>`;
}

/** @param {Explorer} explorer */
export function openTalk(explorer) {
  const onClose = () => removeEventListener("storage", draw);
  const dialog = openDialog(explorer.root, { title: "Your talk", width: "42rem", onClose });
  /** What each removal took, and from where. @type {{ at: number, slides: Slide[] }[]} */
  const removed = [];
  const sender = createSender(draw);
  let refusal = "";

  /** @param {Slide[]} slides */
  function change(slides) {
    saveTalk(slides);
    draw();
    // The button that was pressed may have left with its row.
    if (!dialog.element.contains(document.activeElement)) dialog.element.querySelector("button")?.focus();
  }

  /** @param {number} at @param {number} many */
  function remove(at, many) {
    const slides = savedTalk();
    removed.push({ at, slides: slides.splice(at, many) });
    change(slides);
  }

  /** What was edited or added since the removal stays. */
  function undo() {
    const last = removed.pop();
    if (last) change(savedTalk().toSpliced(last.at, 0, ...last.slides));
  }

  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  async function paste(event) {
    event.preventDefault();
    const form = event.currentTarget;
    const texts = String(new FormData(form).get("links")).trim().split(/\s+/);
    // At once, so that a second click adds nothing while a table is being stored.
    form.reset();
    /** @type {(Slide[] | null)[]} */
    let found = [null];
    try {
      found = await Promise.all(texts.map(pastedSlides));
      refusal = found.includes(null)
        ? `A talk takes only this explorer’s links. They start with ${addressOf()}`
        : "";
    } catch (error) {
      refusal = messageOf(error);
    }
    if (refusal) form.links.value = texts.join(" ");
    change([...savedTalk(), ...(refusal ? [] : found.flatMap((slides) => slides ?? []))]);
  }

  /** @param {number} at */
  function play(at) {
    dialog.close();
    void startTalk(explorer, savedTalk(), at);
  }

  /** Someone else's talk is kept only on request. @param {Slide[]} slides */
  function importButton(slides) {
    const shown = playing(explorer)?.slides ?? [];
    const known = new Set(slides.map(({ link }) => linkQuery(link)));
    const fresh = shown.filter(({ link }) => !known.has(linkQuery(link)));
    return fresh.length
      ? html`<button type="button" @click=${() => change([...slides, ...fresh])}>Add ${plural(fresh.length, "link")} from the talk on show</button>`
      : nothing;
  }

  function draw() {
    const slides = savedTalk();
    dialog.draw(html`<div class="talk">
      <p class="muted">Each link opens a table with its settings and panels. Page Down steps through it, and then goes on to the next. This browser keeps the list.</p>
      <ol class="slides" ?hidden=${!slides.length} @change=${draw}>${slides.map((_, at) => slideRow(slides, at, { change, remove, play }))}</ol>
      <div class="talk-adding">
        <button type="button" data-once @click=${() => change([...slides, currentSlide(explorer)])}>${icon("plus")}Add this step</button>
        <form @submit=${paste}>
          <input name="links" required aria-label="A link to add" placeholder="or paste a link" autocomplete="off" />
          <button>Add</button>
        </form>
        ${importButton(slides)}
      </div>
      <p class="notice bad" role="alert" ?hidden=${!refusal}>${refusal}</p>
      ${slides.length ? talkLink(slides, sender) : nothing}
      <div class="actions">
        <button type="button" data-once ?hidden=${!removed.length} @click=${undo}>Undo removal</button>
        <button type="button" ?hidden=${!slides.length} @click=${() => remove(0, slides.length)}>Remove all</button>
        <button type="button" class="primary" ?hidden=${!slides.length} @click=${() => play(0)}>Present the talk</button>
      </div>
    </div>`);
  }

  // Another tab may add a step while this one is open.
  addEventListener("storage", draw);
  draw();
}
