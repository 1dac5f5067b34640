// Where each point lies on two axes. A category has a band, and so does each of a few whole numbers.

import { memoize } from "treestep/core/cache";

export const TARGET = -1;
export const DAY = 86_400_000;

/** Scales overflow beyond this. */
export const LARGEST = 1e300;

const MARGIN = 0.07;
/** The share of a band that its points spread over. */
const SPREAD = 0.76;
/** A grid of points in a cell: its widest gap, the most that stay square, and a plot's usual width over its height. */
const [WIDEST_GAP, MOST_IN_A_SQUARE, USUAL_ASPECT] = [0.24, 16, 1.7];
/** Its multiples, modulo 1, spread evenly, which gives a jitter that is the same every time. */
export const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Whole numbers are spread when they span at most this, and each has so many points that they hide each other. */
const [WIDEST_SPREAD_COLUMN, LEAST_POINTS_A_VALUE] = [20, 8];

/** For each feature, whether it holds only a few whole numbers. */
const fewWholeNumbers = memoize((/** @type {Scene} */ { features, points }) =>
  features.map(({ categories, dates }, column) => {
    const known = points.values[column].filter((value) => value !== null);
    if (categories || dates || !known.every(Number.isSafeInteger)) return false;
    const [low, high] = extent(known);
    return high - low <= WIDEST_SPREAD_COLUMN && known.length >= LEAST_POINTS_A_VALUE * new Set(known).size;
  }),
);

/**
 * Axes that fit a node's points.
 * @param {Scene} scene
 * @param {[number, number]} columns
 * @param {SceneNode} node
 */
export function makeAxes(scene, columns, node) {
  const [x, y] = columns.map((column) => makeAxis(scene, column, node));
  const drawn = node.points.filter((point) => x.at[point] !== null && y.at[point] !== null);
  const [xBands, yBands] = [x, y].map((axis) => axis.categories || axis.spread);
  if (xBands && yBands) arrangeInCells(scene, x, y, drawn);
  else if (xBands) jitterInBands(scene, x, y, drawn);
  else if (yBands) jitterInBands(scene, y, x, drawn);
  // Categories read from the top down.
  if (y.categories) y.range.reverse();
  return { x, y, drawn };
}

/**
 * @param {Scene} scene
 * @param {number} column
 * @param {SceneNode} node
 * @returns {Axis}
 */
function makeAxis(scene, column, node) {
  const classes = scene.task === "classification" ? scene.class_names : null;
  const feature = scene.features[column] ?? { name: scene.table.target, categories: classes, dates: false };
  const values = scene.points.values[column] ?? scene.points.target;
  const spread = fewWholeNumbers(scene)[column] ?? false;
  /** @type {Axis["at"]} */
  const at = values.map(() => null);
  for (const point of node.points) if (Math.abs(values[point] ?? 0) <= LARGEST) at[point] = values[point];
  const isRoot = node.parent === null;
  // A sample may hold few of a node's rows, or none. Its cut stays in view all the same.
  const cut = !isRoot && node.column === column ? (node.question?.threshold ?? null) : null;
  const shown = [...at, cut];
  const [low, high] = extent(shown.some((value) => value !== null) ? shown : values);
  let range = padded([low, high]);
  if (feature.categories && isRoot) range = [-0.5, feature.categories.length - 0.5];
  else if (feature.categories || spread) range = [low - 0.5, high + 0.5];
  return { ...feature, column, values, at, range, spread };
}

/**
 * @param {(number | null)[]} values
 * @returns {Span}
 */
export function extent(values) {
  const known = values.filter((value) => value !== null);
  return known.length ? [Math.min(...known), Math.max(...known)] : [0, 1];
}

/** @param {Span} span @returns {Span} */
function padded([low, high]) {
  const margin = Math.max((high - low) * MARGIN || 1, Math.abs(high) * 1e-13);
  return [low - margin, high + margin];
}

/**
 * Gives the positions over which a value's points may spread. No threshold crosses them, so each point stays on its side.
 * @param {Scene} scene
 * @param {Axis} axis
 * @returns {(value: number) => Span}
 */
function bandsOf({ nodes, settings, ensemble }, { column, spread }) {
  const cuts = nodes.flatMap((node) => (node.column === column ? (node.question?.threshold ?? []) : []));
  // Here a threshold that the nodes do not list may equal any value.
  const cutAtValues = spread && (settings.thresholds === "observed" || ensemble);
  return (value) => {
    let [low, high] = [value - SPREAD / 2, cutAtValues ? value : value + SPREAD / 2];
    for (const cut of cuts) {
      if (cut < value) low = Math.max(low, cut);
      else high = Math.min(high, cut);
    }
    return [low, high];
  };
}

/**
 * Jitters points within their bands. Neighbours on the numeric axis get distant offsets, so they do not overlap.
 * @param {Scene} scene
 * @param {Axis} bands
 * @param {Axis} numbers
 * @param {number[]} points
 */
function jitterInBands(scene, bands, numbers, points) {
  const ordered = points.toSorted((a, b) => Number(numbers.values[a]) - Number(numbers.values[b]));
  const bandOf = bandsOf(scene, bands);
  for (const [value, members] of Map.groupBy(ordered, (point) => Number(bands.values[point]))) {
    const [low, high] = bandOf(value);
    members.forEach((point, rank) => {
      bands.at[point] = low + (high - low) * ((0.5 + rank * GOLDEN) % 1);
    });
  }
}

/**
 * With bands on both axes, each cell's points form a grid, sorted by class, so that they can be counted.
 * @param {Scene} scene
 * @param {Axis} x
 * @param {Axis} y
 * @param {number[]} points
 */
function arrangeInCells(scene, x, y, points) {
  const { target } = scene.points;
  const ordered = points.toSorted((a, b) => target[a] - target[b]);
  const [xBandOf, yBandOf] = [bandsOf(scene, x), bandsOf(scene, y)];
  const cells = [...Map.groupBy(ordered, (point) => `${x.values[point]} ${y.values[point]}`).values()];
  const most = Math.max(...cells.map(({ length }) => length));
  // A crowded grid takes the shape of its cell.
  const aspect =
    most > MOST_IN_A_SQUARE ? (USUAL_ASPECT * (y.range[1] - y.range[0])) / (x.range[1] - x.range[0]) : 1;
  const gridOf = (/** @type {number} */ count) => {
    const across = Math.min(count, Math.ceil(Math.sqrt(count * aspect)));
    return [across, Math.ceil(count / across)];
  };
  // A grid with fewer points than the fullest is both smaller and looser.
  const [mostAcross, mostDown] = gridOf(most);
  /** @type {(band: Span, place: number, places: number, fullest: number) => number} */
  const within = ([low, high], place, places, fullest) =>
    (low + high) / 2 +
    Math.min(WIDEST_GAP, (high - low) / Math.max(places, Math.sqrt(places * fullest))) *
      (place - (places - 1) / 2);
  for (const members of cells) {
    const [across, down] = gridOf(members.length);
    const [xBand, yBand] = [xBandOf(Number(x.values[members[0]])), yBandOf(Number(y.values[members[0]]))];
    members.forEach((point, rank) => {
      x.at[point] = within(xBand, rank % across, across, mostAcross);
      y.at[point] = within(yBand, Math.floor(rank / across), down, mostDown);
    });
  }
}

/**
 * The value at a pixel of an axis, rounded to the precision that the screen allows.
 * @param {Axis} axis
 * @param {AxisScale} scale
 * @param {number} pixel
 */
export function valueAt(axis, scale, pixel) {
  const position = scale.position(pixel);
  if (axis.categories) return Math.max(0, Math.min(axis.categories.length - 1, Math.round(position)));
  if (axis.dates || axis.spread) return Math.round(position) || 0;
  const places = -Math.floor(Math.log10(Math.abs(scale.position(pixel + 4) - position)));
  const step = 10 ** -places;
  return Number((Math.round(position / step) * step).toPrecision(15));
}
