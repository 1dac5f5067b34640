// Which columns are on the axes, and where each point lies on them. A categorical axis has a band per category.

import { memoize } from "treestep/core/cache";
import { hidesAhead } from "treestep/core/guessing";

export const TARGET = -1;
export const DAY = 86_400_000;

/** Scales overflow beyond this. */
export const LARGEST = 1e300;

const MARGIN = 0.07;
/** The share of a band that its points spread over. */
const SPREAD = 0.76;
/** Its multiples, modulo 1, spread evenly, which gives a jitter that is the same every time. */
export const GOLDEN = (Math.sqrt(5) - 1) / 2;

/**
 * The columns on x and y: the user's choice, else those that divide the most rows.
 * @param {State} state
 * @returns {[number, number]}
 */
export function chooseColumns(state) {
  const { features, ensemble } = state.scene;
  if (features.length === 1) return [0, TARGET];
  const [x, y] = ["x", "y"].map((key) => features.findIndex(({ name }) => name === state.link.view[key]));
  const own = hidesAhead(state) ? columnsSoFar(state) : columnsOfFinishedTree(state.scene);
  const ranked = ensemble ? [...new Set([...ensemble.axes, ...own])] : own;
  const spare = ranked.filter((column) => column !== x && column !== y);
  const first = x < 0 ? spare[0] : x;
  const second = y < 0 || y === x ? spare[x < 0 ? 1 : 0] : y;
  return state.link.view.follow ? follow(state, first, second) : [first, second];
}

/**
 * The current split's column and the last other column on its path. One that is on an axis already stays there.
 * @param {State} state
 * @param {number} x
 * @param {number} y
 * @returns {[number, number]}
 */
function follow({ scene, node, trial, concealed, trying }, x, y) {
  const wanted = new Set(trial && (trying || !concealed) ? [trial.question.column] : []);
  for (let at = node; at.parent !== null && wanted.size < 2; at = scene.nodes[at.parent]) {
    wanted.add(/** @type {Bound} */ (scene.bounds[at.id]).column);
  }
  const [first, second] = wanted.add(x).add(y);
  return first === y || second === x ? [second, first] : [first, second];
}

/** The columns that some nodes split on, the largest node's first, then the rest, and last those with one category. @param {Scene} scene @param {SceneNode[]} nodes */
function rankColumns({ features }, nodes) {
  if (features.length <= 2) return [...features.keys()];
  const splits = nodes.toSorted((a, b) => b.samples - a.samples);
  const varied = [...features.keys()].filter((at) => features[at].categories?.length !== 1);
  return [...new Set([...splits.flatMap((node) => node.column ?? []), ...varied, ...features.keys()])];
}

const columnsOfFinishedTree = memoize((/** @type {Scene} */ scene) => rankColumns(scene, scene.nodes));

/** Ranks by the splits made so far. The finished tree would reveal a split that is still to be guessed. @param {State} state */
function columnsSoFar({ scene, treeAtStep }) {
  const splits = Array.from(treeAtStep.children.keys(), (id) => scene.nodes[id]);
  return rankColumns(scene, splits);
}

/**
 * @param {Scene} scene
 * @param {[number, number]} columns
 */
export function makeAxes(scene, columns) {
  const [x, y] = columns.map((column) => makeAxis(scene, column));
  const drawn = [...scene.points.rows.keys()].filter((p) => x.at[p] !== null && y.at[p] !== null);
  if (x.categories && y.categories) arrangeInCells(x, y, drawn, scene.points.target);
  else if (x.categories) jitterInBands(x, y, drawn);
  else if (y.categories) jitterInBands(y, x, drawn);
  // Bands read from the top down.
  if (y.categories) y.range.reverse();
  return { x, y, drawn };
}

/**
 * @param {Scene} scene
 * @param {number} column
 * @returns {Axis}
 */
function makeAxis(scene, column) {
  const classes = scene.task === "classification" ? scene.classes : null;
  const feature = scene.features[column] ?? { name: scene.table.target, categories: classes, dates: false };
  const values = scene.points.values[column] ?? scene.points.target;
  const at = values.map((value) => (Math.abs(value ?? 0) > LARGEST ? null : value));
  const range = feature.categories ? [-0.5, feature.categories.length - 0.5] : padded(extent(at));
  return { ...feature, column, values, at, range: /** @type {Span} */ (range) };
}

/**
 * @param {(number | null)[]} values
 * @returns {Span}
 */
export function extent(values) {
  const known = values.filter((value) => value !== null);
  return known.length ? [Math.min(...known), Math.max(...known)] : [0, 1];
}

/** @param {Span} span */
function padded([low, high]) {
  const margin = Math.max((high - low) * MARGIN || 1, Math.abs(high) * 1e-13);
  return [low - margin, high + margin];
}

/**
 * Jitters points within their bands. Neighbours on the numeric axis get distant offsets, so they do not overlap.
 * @param {Axis} bands
 * @param {Axis} numbers
 * @param {number[]} points
 */
function jitterInBands(bands, numbers, points) {
  const ordered = points.toSorted((a, b) => Number(numbers.values[a]) - Number(numbers.values[b]));
  for (const [code, members] of Map.groupBy(ordered, (point) => Number(bands.values[point]))) {
    members.forEach((point, rank) => {
      bands.at[point] = code + SPREAD * (((0.5 + rank * GOLDEN) % 1) - 0.5);
    });
  }
}

/**
 * With two categorical axes, each cell's points form a grid, sorted by class, so that they can be counted.
 * @param {Axis} x
 * @param {Axis} y
 * @param {number[]} points
 * @param {number[]} target
 */
function arrangeInCells(x, y, points, target) {
  const ordered = points.toSorted((a, b) => target[a] - target[b]);
  for (const members of Map.groupBy(ordered, (point) => `${x.values[point]} ${y.values[point]}`).values()) {
    const across = Math.ceil(Math.sqrt(members.length));
    const down = Math.ceil(members.length / across);
    const gap = Math.min(0.24, SPREAD / across);
    members.forEach((point, rank) => {
      x.at[point] = Number(x.values[point]) + gap * ((rank % across) - (across - 1) / 2);
      y.at[point] = Number(y.values[point]) + gap * (Math.floor(rank / across) - (down - 1) / 2);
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
  if (axis.dates) return Math.round(position);
  const places = -Math.floor(Math.log10(Math.abs(scale.position(pixel + 4) - position)));
  const step = 10 ** -places;
  return Number((Math.round(position / step) * step).toPrecision(15));
}
