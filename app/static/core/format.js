// Numbers and words as the page prints them. Always with a decimal point, as in the sentences and the working.

import { html } from "lit-html";

const counts = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const means = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const large = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** A half that a float holds as 0.4999… still rounds up, as it does on paper. */
const HALF_UP = 1 + 2e-15;

/** @param {string} text */
const withMinus = (text) => text.replace(/^-/, "−");

/** @param {number} value */
const extreme = (value) => value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e9);

/** Rows, which may be fractional: 1,204 or 3.75. @param {number} value */
export const count = (value) => (value > 0 && value < 0.005 ? "<0.01" : counts.format(value));

/** "1 row", "3 rows". @param {number} value @param {string} one */
export const plural = (value, one, many = `${one}s`) =>
  `${count(value)} ${count(value) === "1" ? one : many}`;

/** A mean or any other measured number, to four digits or its whole part. @param {number} value */
export function amount(value) {
  if (extreme(value)) return withMinus(value.toExponential(2));
  return withMinus((Math.abs(value) >= 1000 ? large : means).format(value || 0));
}

/** An impurity or a gain, with the decimals that the sentences give it: 0.971, 0.00042, 12,346. @param {number} value */
export function score(value) {
  const size = Math.abs(value);
  if (size > 0 && (size < 1e-5 || size >= 1e9)) return withMinus(value.toExponential(1));
  const power = size ? Math.floor(Math.log10(size)) : 0;
  const places = power < -2 ? 1 - power : Math.min(Math.max(4 - power, 0), 3);
  const [whole, fraction] = (value * HALF_UP).toFixed(places).split(".");
  return withMinus(whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction ? `.${fraction}` : ""));
}

/** As `percent` in app/core/numbers.py prints it in the sentences: never 100% or 0% unless it is so. @param {number} share From 0 to 1. */
export function percent(share) {
  const value = 100 * share;
  const digits = (/** @type {number} */ places) => (value * HALF_UP).toFixed(places);
  let places = 1;
  while (places < 8 && share > 1e-12 && share < 1 - 1e-12 && Number(digits(places)) % 100 === 0) places++;
  const near = Number(digits(places));
  // Zeros at the end are dropped only where nothing was rounded away.
  return `${!near || Math.abs(near - value) <= 1e-12 * value ? near : digits(places)}%`;
}

/** A feature's value in full: its category, date or number. @param {Feature} feature @param {number | null} value */
export function cell(feature, value) {
  if (value === null || (feature.categories && value < 0)) return "missing";
  if (feature.categories) return feature.categories[value];
  if (!feature.dates) return withMinus(String(value));
  const moment = new Date(Math.round(value * 86_400) * 1000).toISOString();
  return moment.replace(/(T00:00)?(:00)?\.000Z$/, "").replace("T", " ");
}

/** A class's name, or a mean. @param {Scene} scene @param {number} value */
export const prediction = (scene, value) =>
  scene.task === "classification" ? scene.class_names[value] : amount(value);

/** The same, where there is little room. @param {Scene} scene @param {number} value */
export const briefPrediction = (scene, value) =>
  scene.task === "classification" ? scene.brief_classes[value] : amount(value);

const RIGHT_TO_LEFT = /[\u0590-\u08ff]+(?:[ _]+[\u0590-\u08ff]+)*/g;

/** A right-to-left name would otherwise carry off the numbers beside it, and mirror ≤ into ≥. @param {string} text */
const isolated = (text) => text.replace(RIGHT_TO_LEFT, "\u2067$&\u2069");

/** An edge's condition with its column: "Age ≤ 30" or "Wind = Weak". @param {Feature} feature @param {string} edge */
export function condition({ name, categories }, edge) {
  const numberLink = /^[≤>]/.test(edge) ? " " : " is ";
  return isolated(name + (categories ? " = " : numberLink) + edge);
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Rich} runs */
export const rich = (runs) => runs.map(isolated).map((run, at) => (at % 2 ? html`<b>${run}</b>` : run));
