// Each class's colour and marker, the scale of a numeric target, and the theme's colours for plots.

import { html } from "lit-html";
import { memoize } from "treestep/core/cache";

// Neighbours differ in lightness as well as hue, and each reads on both the light and the dark surface.
const COLOURS = [
  "#e39b00",
  "#8f5cc4",
  "#11949a",
  "#d4502a",
  "#62b5ec",
  "#7b8794",
  "#e58bbd",
  "#5c8a1f",
  "#a06a3c",
  "#4a6fd0",
  "#b5bd3a",
  "#b83c78",
];

// Plotly's symbol names, each with its outline in a box from -5 to 5. There are eleven against twelve
// colours, so that a hundred classes never repeat a pair.
const MARKERS = Object.entries({
  circle: "M-4.2 0a4.2 4.2 0 1 0 8.4 0a4.2 4.2 0 1 0-8.4 0Z",
  diamond: "M0-5 5 0 0 5-5 0Z",
  square: "M-3.8-3.8h7.6v7.6h-7.6Z",
  "triangle-up": "M0-4.5 5 4H-5Z",
  cross: "M-1.6-4.8h3.2v3.2h3.2v3.2H1.6v3.2h-3.2V1.6h-3.2v-3.2h3.2Z",
  "triangle-down": "M0 4.5 5-4H-5Z",
  star: "M0-5 1.4-1.6 5-1.4 2.2 1 3.1 4.6 0 2.6-3.1 4.6-2.2 1-5-1.4-1.4-1.6Z",
  x: "M0-2.2 2.3-4.5 4.5-2.3 2.2 0 4.5 2.3 2.3 4.5 0 2.2-2.3 4.5-4.5 2.3-2.2 0-4.5-2.3-2.3-4.5Z",
  pentagon: "M0-4.8 4.7-1.3 2.9 4.3H-2.9L-4.7-1.3Z",
  "triangle-left": "M-4.5 0 4-5V5Z",
  hourglass: "M-4-4.3h8L-4 4.3h8Z",
});

/** From low to high. Lightness rises all the way, so the order survives any colour blindness. */
export const SCALE = ["#6a4bb0", "#3d7ab8", "#1c9e9a", "#74b958", "#efb920"];

/** @param {number} index A class. @returns {string} `#rrggbb` */
export const classColour = (index) => COLOURS[index % COLOURS.length];

/** @param {number} index A class. @returns {string} A Plotly marker symbol. */
export const classMarker = (index) => MARKERS[index % MARKERS.length][0];

/** @param {number} index A class. @returns {string} SVG path data, 10 wide and centred on the origin. */
export const markerPath = (index) => MARKERS[index % MARKERS.length][1];

/** A class's marker, to stand in a line of text. @param {number} index */
export const swatch = (index) =>
  html`<svg class="swatch" viewBox="-5 -5 10 10" aria-hidden="true"><path d=${markerPath(index)} fill=${classColour(index)} /></svg>`;

/** @param {string} colour `#rrggbb` */
const channels = (colour) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

/** @param {string} colour `#rrggbb` @param {number} alpha */
export const withAlpha = (colour, alpha) => `rgba(${channels(colour).join(",")},${alpha})`;

/** @param {number} share From 0 to 1. @returns {string} `#rrggbb` */
export function scaleColour(share) {
  const position = Math.min(Math.max(share, 0), 1) * (SCALE.length - 1);
  const below = Math.min(Math.floor(position), SCALE.length - 2);
  const to = channels(SCALE[below + 1]);
  const mixed = channels(SCALE[below]).map((from, at) =>
    Math.round(from + (to[at] - from) * (position - below)),
  );
  return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/** The ends of a numeric target's scale. @type {(scene: Scene) => [number, number]} */
export const targetRange = memoize(({ points: { target } }) => [
  target.reduce((a, b) => Math.min(a, b)),
  target.reduce((a, b) => Math.max(a, b)),
]);

/** Where a number lies on the target's scale, from 0 to 1. @param {Scene} scene @param {number} value */
export function targetShare(scene, value) {
  const [low, high] = targetRange(scene);
  return high > low ? Math.min(Math.max((value - low) / (high - low), 0), 1) : 0.5;
}

/** The colour of a class or of a number, whichever the scene predicts. @param {Scene} scene @param {number} value */
export const targetColour = (scene, value) =>
  scene.task === "classification" ? classColour(value) : scaleColour(targetShare(scene, value));

/** @type {Map<string, string>} */
const colours = new Map();

/**
 * A colour token of ui/theme/base.css as `rgb(…)`, for Plotly and canvases, which cannot read CSS variables.
 * @param {string} token Such as "ink", "muted", "line", "surface" or "accent".
 * @param {State["theme"]} theme
 */
export function themeColour(token, theme) {
  const key = `${theme} ${token}`;
  let colour = colours.get(key);
  if (!colour) {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.cssText = `color-scheme: ${theme}; color: var(--${token})`;
    colour = getComputedStyle(probe).color;
    probe.remove();
    colours.set(key, colour);
  }
  return colour;
}
