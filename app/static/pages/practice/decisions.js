// A hand-made tree, as its link holds it: `forced` choices, and in `view.auto` the branches left to the algorithm.

import { pathName } from "treestep/core/forced";
import { changed } from "treestep/core/link";
import { byHand, scoredNodes } from "treestep/pages/practice/nodes";

/** @param {Link} link */
const automatic = ({ view }) => view.auto?.split(",") ?? [];

/** @param {string} path @param {string} top */
const isUnder = (path, top) => `${path}.`.startsWith(`${top}.`);

/** The first node that still waits for a decision. @param {Scene} scene @param {Link} link */
function nextOpen(scene, link) {
  const [chosen, left] = [byHand(link), automatic(link)];
  return scoredNodes(scene).find((node) => {
    const path = pathName(scene, node);
    return !chosen.has(path) && !left.some((top) => isUnder(path, top));
  });
}

/** The step, from 0, of the first undecided node; the last step if there is none. @param {Scene} scene @param {Link} link */
export const nextOpenStep = (scene, link) => nextOpen(scene, link)?.opened ?? scene.steps.length - 1;

/** @param {Link} link @param {string[]} forced @param {string[]} auto @returns {Link} */
const withDecisions = (link, forced, auto) => ({
  ...link,
  settings: changed(link.settings, { forced }),
  view: changed(link.view, { auto: auto.join(",") }),
});

/** The link with nothing decided at a node or below it. @param {Link} link @param {string} path */
export const reopened = (link, path) =>
  withDecisions(
    link,
    link.settings.forced?.filter((choice) => !isUnder(choice.split(":", 1)[0], path)) ?? [],
    automatic(link).filter((top) => !isUnder(top, path)),
  );

/** @param {Link} link @param {string} path @param {string} choice A value of `forced`. */
export function decided(link, path, choice) {
  const open = reopened(link, path);
  return withDecisions(open, [...(open.settings.forced ?? []), choice], automatic(open));
}

/** The link with a node's whole branch left to the algorithm. @param {Link} link @param {string} path */
export function leftToAlgorithm(link, path) {
  const open = reopened(link, path);
  return withDecisions(open, open.settings.forced ?? [], [...automatic(open), path]);
}

/** The algorithm decides whatever is still open. @param {Link} link */
export const completed = (link) =>
  withDecisions(link, link.settings.forced ?? [], [...automatic(link), "root"]);

/** The link before its latest decision, as far as the link itself can tell. Null if it holds none. @param {Link} link */
export function undone(link) {
  const [forced, auto] = [link.settings.forced ?? [], automatic(link)];
  if (auto.length) return withDecisions(link, forced, auto.slice(0, -1));
  return forced.length ? reopened(link, forced[forced.length - 1].split(":", 1)[0]) : null;
}

/** The link with another one's decisions. @param {Link} link @param {Link} other */
export const withDecisionsOf = (link, other) =>
  withDecisions(link, other.settings.forced ?? [], automatic(other));
