// The lines that rows follow, read from the tree as it is drawn. Everything is in the tree's own coordinates.

const SAMPLES = 14;
export const SVG = "http://www.w3.org/2000/svg";

/**
 * @typedef {[x: number, y: number]} Place
 * @typedef {{ left: number, top: number, width: number, height: number, folded: boolean }} NodeBox
 * @typedef {{ places: Place[], lengths: number[] }} Route `lengths` holds the distance to each place.
 */

/** @param {NodeBox} box @returns {Place} */
export const centreOf = ({ left, top, width, height }) => [left + width / 2, top + height / 2];

/** The drawn nodes and edges. A node that is folded away or out of view has neither. @param {Element} svg */
export function readTree(svg) {
  /** @type {Map<number, NodeBox>} */
  const boxes = new Map();
  for (const node of svg.querySelectorAll("[data-box]")) {
    const [left, top, width, height] = String(node.getAttribute("data-box")).split(" ").map(Number);
    boxes.set(Number(node.getAttribute("data-node")), {
      left,
      top,
      width,
      height,
      folded: node.matches(".folded"),
    });
  }
  /** @type {Map<number, Place[]>} */
  const edges = new Map();

  /** Places along the edge into a node. @param {number} id @returns {Place[]} */
  function sampleEdge(id) {
    const d = svg.querySelector(`[data-edge="${id}"]`)?.getAttribute("d");
    if (!d) return [];
    // The drawn edge may still be gliding to this shape, so a copy is measured.
    const path = document.createElementNS(SVG, "path");
    path.setAttribute("d", d);
    const length = path.getTotalLength();
    return Array.from({ length: SAMPLES + 1 }, (_, at) => {
      const { x, y } = path.getPointAtLength((length * at) / SAMPLES);
      return [x, y];
    });
  }

  /** @param {number} id */
  function edgeInto(id) {
    const places = edges.get(id) ?? sampleEdge(id);
    edges.set(id, places);
    return places;
  }

  return { boxes, edgeInto };
}

/** @param {Place[]} places @returns {Route} */
export function routeThrough(places) {
  let length = 0;
  const lengths = places.map(([x, y], at) => {
    if (at) length += Math.hypot(x - places[at - 1][0], y - places[at - 1][1]);
    return length;
  });
  return { places, lengths };
}

/** @param {Route} route @param {number} share From 0 to 1. @returns {Place} */
export function placeOn({ places, lengths }, share) {
  const distance = share * lengths[lengths.length - 1];
  const next = lengths.findIndex((length) => length > distance);
  if (next < 1) return places[places.length - 1];
  const along = (distance - lengths[next - 1]) / (lengths[next] - lengths[next - 1]);
  const [[x, y], [toX, toY]] = [places[next - 1], places[next]];
  return [x + (toX - x) * along, y + (toY - y) * along];
}

/** The line moved to one side, by up to `width` at its middle. @param {Place[]} places @param {number} width @returns {Place[]} */
export const shifted = (places, width) =>
  places.map(([x, y], at) => {
    const [[fromX, fromY], [toX, toY]] = [places[at - 1] ?? [x, y], places[at + 1] ?? [x, y]];
    const bow = 0.4 + 0.6 * Math.sin((Math.PI * at) / (places.length - 1));
    const by = (width * bow) / (Math.hypot(toX - fromX, toY - fromY) || 1);
    return [x - (toY - fromY) * by, y + (toX - fromX) * by];
  });
