// A talk is a list of links. This browser keeps one, and any talk can be written after a link's `#`.

import { config } from "treestep/core/config";
import { changed, linkQuery, parseLink } from "treestep/core/link";
import { load, save } from "treestep/core/storage";
import { isOwnAddress } from "treestep/ui/share/addresses";
import { splitAddress } from "treestep/ui/share/fragment";

/** `until` is the step after which Page Down goes on to the next slide. @typedef {{ link: Link, title: string, until: number | null }} Slide */

const SAVED = "treestep.talk";
/** View keys that depend on the screen, and are not saved with a slide. */
const NOT_KEPT = { slide: "", size: "", fixed: "", title: "", until: "" };

/** @param {Link} link @param {string} title @returns {Slide} */
export const slideOf = (link, title) => ({
  link: { ...link, view: changed(link.view, NOT_KEPT) },
  title,
  until: Number.parseInt(link.view.until, 10) || null,
});

/** @param {string} query */
function parseSlide(query) {
  const link = parseLink(query, config.firstExample);
  const example = config.examples.find(({ id }) => id === link.table);
  return slideOf(link, link.view.title ?? example?.title ?? "Untitled");
}

/** @param {Slide} slide */
const slideQuery = ({ link, title, until }) =>
  linkQuery({ ...link, view: changed(link.view, { title, until: String(until ?? "") }) });

export const savedTalk = () => load(SAVED).map((query) => parseSlide(String(query)));

/** @param {Slide[]} slides */
export const saveTalk = (slides) => save(SAVED, slides.map(slideQuery));

/** A query holds no `;` of its own, so the slides need no second escaping. @param {Slide[]} slides */
export const talkFragment = (slides) => `#talk=${slides.map(slideQuery).join(";")}`;

/** @param {string} fragment */
export const talkIn = (fragment) =>
  fragment.startsWith("#talk=") ? fragment.slice("#talk=".length).split(";").map(parseSlide) : [];

/** The slides of a pasted address: one, or a whole talk's. Null if it is not this explorer's. @param {string} text */
export function slidesAt(text) {
  const url = URL.canParse(text) && new URL(text);
  if (!url || !isOwnAddress(url)) return null;
  const talk = talkIn(splitAddress(url).bare.hash);
  return talk.length ? talk : [parseSlide(url.search)];
}
