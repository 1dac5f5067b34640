// The scales, axes and grid of a small SVG chart.
import { scaleLinear, scaleUtc } from "d3";
import { svg } from "lit-html";
import { amount } from "treestep/core/format";
import { DAY } from "treestep/drawing/axes";

const LETTER = 6.6;

/**
 * @typedef {object} Measure
 * @property {string} title
 * @property {Span} span
 * @property {boolean} [dates]
 * @property {boolean} [whole] Ticks fall on whole numbers only.
 * @property {(value: number) => string} [format]
 */

/**
 * @param {{ width: number, height: number }} size
 * @param {Measure} across
 * @param {Measure} up
 */
export function chartFrame({ width, height }, across, up) {
  const [top, bottom, right] = [12, height - 34, width - 14];
  const rows = Math.max(2, Math.floor(Math.min(7, (bottom - top) / 30)));
  const y = scaleLinear(widened(up.span), [bottom, top]);
  const levels = ticks(y, up, rows);
  const left = 26 + LETTER * Math.max(...levels.map(({ label }) => label.length));
  const x = scaleLinear(widened(across.span), [left, right]);
  const middle = (top + bottom) / 2;
  const axes = svg`<g class="chart-axes">
    ${levels.map(
      ({ at, label }) => svg`<line x1=${left} x2=${right} y1=${y(at)} y2=${y(at)} />
        <text x=${left - 6} y=${y(at) + 4} text-anchor="end">${label}</text>`,
    )}
    ${spaced(ticks(x, across, Math.max(2, Math.floor((right - left) / 55))), right - left).map(
      ({ at, label }) => svg`<line x1=${x(at)} x2=${x(at)} y1=${bottom} y2=${bottom + 4} />
        <text x=${Math.min(x(at), width - ((label.length + 1) * LETTER) / 2)} y=${bottom + 15}>${label}</text>`,
    )}
    <text class="title" x=${(left + right) / 2} y=${height - 4}>${shortened(across.title, (right - left) / 8)}</text>
    <text class="title" transform="translate(11 ${middle}) rotate(-90)">${shortened(up.title, height / 7.5)}</text>
  </g>`;
  return { x, y, left, right, top, bottom, axes };
}

/** @param {Span} span @returns {Span} */
function widened([low, high]) {
  return low < high ? [low, high] : [low, low + Math.max(1, Math.abs(low) / 100)];
}

/**
 * @param {import("d3-scale").ScaleLinear<number, number>} scale
 * @param {Measure} measure
 * @param {number} most
 */
function ticks(scale, { dates, whole, format }, most) {
  if (dates) {
    const time = scaleUtc().domain(scale.domain().map((days) => days * DAY));
    const moments = time.ticks(most);
    const daily = moments.every((moment) => moment.getTime() % DAY === 0);
    return moments.map((moment) => {
      return {
        at: moment.getTime() / DAY,
        label: moment.toISOString().slice(...(daily ? [0, 10] : [11, 16])),
      };
    });
  }
  const values = scale.ticks(most).filter((value) => !whole || Number.isInteger(value));
  const distinct = new Set(values.map(amount)).size === values.length;
  return values.map((at) => ({ at, label: (format ?? (distinct ? amount : String))(at) }));
}

/** Every second or third tick, if their labels would touch. @param {ReturnType<typeof ticks>} all @param {number} length */
function spaced(all, length) {
  const widest = 10 + LETTER * Math.max(...all.map(({ label }) => label.length));
  const every = Math.ceil((all.length * widest) / length);
  return all.filter((_, position) => position % every === 0);
}

/** @param {string} text @param {number} most */
export function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, Math.max(1, most - 1)).join("")}…` : text;
}

/** SVG path data through these pixels. @param {[number, number][]} pixels */
export const polyline = (pixels) => `M${pixels.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
