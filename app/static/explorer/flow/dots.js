// The travelling rows, each with its class's colour and marker, drawn over the tree.

import { render, svg } from "lit-html";
import { markerPath, targetColour } from "treestep/core/palette";
import { binsFor, drawBin, drawMistakes, slotIn } from "treestep/explorer/flow/bins";
import { centreOf, placeOn, readTree, routeThrough, SVG, shifted } from "treestep/explorer/flow/routes";

/** @import { Trip } from "treestep/explorer/flow/trips" */

/** A marker's own width, and how far a row strays from its edge. */
const [MARKER, STRAY] = [10, 6];
/** The share of a trip over which a row appears, and over which it settles or disappears. */
const EASED = 0.16;
/** A mistake's marker shrinks, to leave room for its red outline. */
const OUTLINED = 0.75;

/** @param {Element} parent */
const group = (parent) => parent.appendChild(document.createElementNS(SVG, "g"));

/** @param {number} share */
const easeInOut = (share) => (share + share * share * (3 - 2 * share)) / 2;

/**
 * @param {Element} marks The tree's group for what is drawn over its nodes.
 * @param {State} state @param {Trip[]} trips @param {boolean} binned Whether the rows stay where they end.
 */
export function createDots(marks, { scene, treeAtStep }, trips, binned) {
  const { boxes, edgeInto } = readTree(/** @type {Element} */ (marks.closest("svg")));
  const bins = binned ? binsFor(scene, treeAtStep, boxes, trips) : [];
  const slots = new Map(
    bins.flatMap((bin) =>
      bin.trips.map((trip, at) => [trip, { place: slotIn(bin, at), size: bin.pitch / MARKER }]),
    ),
  );
  const layer = group(marks);
  layer.setAttribute("class", "flow");
  layer.ariaHidden = "true";
  const [covers, right, wrong, counts] = [group(layer), group(layer), group(layer), group(layer)];
  render(svg`${bins.map((bin) => drawBin(scene, treeAtStep, bin))}`, covers);
  const size = trips.length > 40 ? 0.75 : 1;

  /** @param {Trip} trip */
  function createDot(trip) {
    const [first, last] = [trip.path[0], trip.path[trip.path.length - 1]].map((id) => boxes.get(id));
    const slot = slots.get(trip);
    const edges = trip.path.slice(1).flatMap((id) => shifted(edgeInto(id), STRAY * trip.side));
    const places = [first && centreOf(first), ...edges, slot?.place ?? (last && centreOf(last))];
    const drawn = places.filter((place) => place !== undefined);
    if (!slot && drawn.length < 2) return [];
    const target = scene.points.target[trip.point];
    const element = document.createElementNS(SVG, "path");
    element.setAttribute("d", markerPath(scene.task === "classification" ? target : 0));
    element.setAttribute("fill", targetColour(scene, target));
    const settled = slot ? slot.size * (trip.wrong ? OUTLINED : 1) : 0;
    return { trip, element, route: routeThrough(drawn), settled, share: 0 };
  }
  const dots = trips.flatMap(createDot);

  return {
    layer,
    /** @param {number} time Since the first row left. It never goes back. */
    draw(time) {
      for (const dot of dots) {
        const { trip, element, route, settled } = dot;
        const share = Math.min(Math.max((time - trip.start) / (trip.end - trip.start), 0), 1);
        if (share === dot.share) continue;
        if (!dot.share) (trip.wrong ? wrong : right).append(element);
        dot.share = share;
        const [appeared, settling] = [Math.min(share / EASED, 1), Math.max(1 - (1 - share) / EASED, 0)];
        const scale = appeared * (size + (settled - size) * settling);
        element.setAttribute("transform", `translate(${placeOn(route, easeInOut(share))}) scale(${scale})`);
        if (share === 1) element.setAttribute("class", trip.wrong ? "arrived wrong" : "arrived");
      }
      render(svg`${bins.map((bin) => drawMistakes(scene, bin, time))}`, counts);
    },
  };
}
