// Plays the talk in the page's address, so that it outlives a reload. `view.slide` is the place in it, from 1.

import { nextReveals } from "treestep/core/guessing";
import { changed, treeQuery } from "treestep/core/link";
import { nextStop } from "treestep/core/timeline";
import { fillScreen } from "treestep/tools/present/screen";
import { talkFragment, talkIn } from "treestep/tools/present/slides";

/** @import { Slide } from "treestep/tools/present/slides" */

/** The talk being played and the place in it, from 0. @param {Explorer} explorer */
export function playing({ source, state }) {
  const at = Number(state.link.view.slide) - 1;
  const slides = source.served && at >= 0 ? talkIn(location.hash) : [];
  return slides[at] ? { slides, at } : null;
}

/** The link that shows a slide. @param {Slide[]} slides @param {number} at @param {Link["view"]} screen @returns {Link} */
export function slideLink(slides, at, { size = "", fixed = "" } = {}) {
  const { link } = slides[at];
  return { ...link, view: changed({ present: "1", ...link.view }, { size, fixed, slide: String(at + 1) }) };
}

/** Without a step of its own, a slide runs up to the next one in the same tree, or to the end. @param {Slide[]} slides @param {number} at */
export function lastStep(slides, at) {
  const { link, until } = slides[at];
  const next = slides[at + 1]?.link;
  const joined = next && treeQuery(next) === treeQuery(link) && next.step >= link.step;
  return Math.max(until ?? (joined ? next.step - 1 : Infinity), link.step);
}

/** A slide that cannot be opened shows its error, and is skipped. @param {Explorer} explorer @param {number} at @param {boolean} [atEnd] */
export async function showSlide(explorer, at, atEnd = false) {
  const slides = talkIn(location.hash);
  if (!slides[at]) return;
  const before = explorer.state.link;
  const link = slideLink(slides, at, before.view);
  const opened = await explorer.act.restore(link, { step: atEnd ? lastStep(slides, at) : link.step });
  if (!opened && explorer.state.link === before) explorer.act.changeView({ slide: String(at + 1) });
}

/** @param {Explorer} explorer @param {Slide[]} slides @param {number} at */
export function startTalk(explorer, slides, at) {
  fillScreen();
  history.replaceState(null, "", talkFragment(slides));
  return showSlide(explorer, at);
}

/** @param {Explorer} explorer */
export function endTalk({ act, root }) {
  history.replaceState(null, "", location.search);
  act.changeView({ slide: "" });
  // The button that was pressed leaves the page.
  root.focus();
}

/** One click forward or back: a stop of the pace, or on into the neighbouring slide. @param {Explorer} explorer @param {1 | -1} direction */
export function pageTalk(explorer, direction) {
  const { state, act } = explorer;
  const talk = state.link.view.present ? playing(explorer) : null;
  if (!talk || (direction === 1 && nextReveals(state))) return act.advance(direction);
  const { slides, at } = talk;
  const { link, scene, index } = state;
  // After a change of table or settings, the slide's steps are another tree's.
  const own = treeQuery(link) === treeQuery(slides[at].link);
  const [first, last] = own ? [slides[at].link.step, lastStep(slides, at)] : [1, Infinity];
  const edge = Math.min(direction === 1 ? last : first, scene.steps.length) - 1;
  if (direction * (edge - index) <= 0) {
    return slides[at + direction] ? showSlide(explorer, at + direction, direction === -1) : undefined;
  }
  const next = nextStop(scene, link, index, direction);
  act.goTo(direction === 1 ? Math.min(next, edge) : Math.max(next, edge));
}
