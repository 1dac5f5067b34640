// The row to predict. It is kept by names and labels, because another tree may number its columns and categories otherwise.

/** A value for each of a scene's features. @typedef {(number | null)[]} Values */

/** @param {Scene} scene @param {number} point @returns {Values} */
export const valuesOf = (scene, point) => scene.points.values.map((values) => values[point]);

/** One past the last category stands for a label that the tree has never seen. @param {Feature} feature @param {number | null} value */
function cellOf({ categories }, value) {
  if (!categories || value === null) return value;
  return categories[value] ?? "a new value";
}

/** Undefined if the cell does not suit the column. @param {Feature} feature @param {unknown} cell */
function valueOfCell({ categories }, cell) {
  if (cell === null) return null;
  if (!categories) return typeof cell === "number" ? cell : undefined;
  if (typeof cell !== "string") return undefined;
  return categories.includes(cell) ? categories.indexOf(cell) : categories.length;
}

/** @param {Scene} scene @param {Values} values @returns {Row} */
export const cellsOf = ({ features }, values, columns = [...features.keys()]) =>
  Object.fromEntries(columns.map((at) => [features[at].name, cellOf(features[at], values[at])]));

/** A column that the row lacks takes its value from one of the points. @param {Scene} scene @param {Row} row @returns {Values} */
export const valuesIn = (scene, row = {}, point = 0) =>
  scene.features.map((feature, column) => {
    const value = valueOfCell(feature, row[feature.name]);
    return value === undefined ? scene.points.values[column][point] : value;
  });

/** The first of the points that share the most values with a row. @param {Scene} scene @param {Values} values */
export function nearestPoint({ points }, values) {
  const shared = new Int32Array(points.rows.length);
  points.values.forEach((own, column) => {
    for (let point = 0; point < own.length; point++) if (own[point] === values[column]) shared[point] += 1;
  });
  return shared.indexOf(Math.max(...shared));
}
