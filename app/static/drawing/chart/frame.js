// The scales, axes and grid of a small SVG chart.
import { scaleLinear, scaleUtc } from "d3";
import { svg } from "lit-html";
import { amount } from "treestep/core/format";
import { DAY } from "treestep/drawing/axes";

const LETTER_WIDTH = 6.6;

/**
 * @typedef {object} AxisOptions
 * @property {string} title
 * @property {Span} span
 * @property {boolean} [dates]
 * @property {boolean} [whole] Ticks fall on whole numbers only.
 * @property {(value: number) => string} [format]
 */

/**
 * @param {Size} size
 * @param {AxisOptions} xAxis
 * @param {AxisOptions} yAxis
 */
export function chartFrame({ width, height }, xAxis, yAxis) {
  const [top, bottom, right] = [12, height - 34, width - 14];
  const rows = Math.max(2, Math.floor(Math.min(7, (bottom - top) / 30)));
  const y = scaleLinear(widened(yAxis.span), [bottom, top]);
  const levels = ticks(y, yAxis, rows);
  const left = 26 + LETTER_WIDTH * Math.max(...levels.map(({ label }) => label.length));
  const x = scaleLinear(widened(xAxis.span), [left, right]);
  const middle = (top + bottom) / 2;
  const axes = svg`<g class="chart-axes">
    ${levels.map(
      ({ at, label }) => svg`<line x1=${left} x2=${right} y1=${y(at)} y2=${y(at)} />
        <text x=${left - 6} y=${y(at) + 4} text-anchor="end">${label}</text>`,
    )}
    ${spaced(ticks(x, xAxis, Math.max(2, Math.floor((right - left) / 55))), right - left).map(
      ({ at, label }) => svg`<line x1=${x(at)} x2=${x(at)} y1=${bottom} y2=${bottom + 4} />
        <text x=${Math.min(x(at), width - ((label.length + 1) * LETTER_WIDTH) / 2)} y=${bottom + 15}>${label}</text>`,
    )}
    <text class="title" x=${(left + right) / 2} y=${height - 4}>${shortened(xAxis.title, (right - left) / 8)}</text>
    <text class="title" transform="translate(11 ${middle}) rotate(-90)">${shortened(yAxis.title, height / 7.5)}</text>
  </g>`;
  return { x, y, left, right, top, bottom, axes };
}

/** @param {Span} span @returns {Span} */
function widened([low, high]) {
  return low < high ? [low, high] : [low, low + Math.max(1, Math.abs(low) / 100)];
}

/**
 * @param {import("d3-scale").ScaleLinear<number, number>} scale
 * @param {AxisOptions} measure
 * @param {number} most
 */
function ticks(scale, { dates, whole, format }, most) {
  if (dates) {
    const time = scaleUtc().domain(scale.domain().map((days) => days * DAY));
    const moments = time.ticks(most);
    const daily = moments.every((moment) => moment.getTime() % DAY === 0);
    return moments.map((moment) => ({
      at: moment.getTime() / DAY,
      label: moment.toISOString().slice(...(daily ? [0, 10] : [11, 16])),
    }));
  }
  const values = scale.ticks(most).filter((value) => !whole || Number.isInteger(value));
  const distinct = new Set(values.map(amount)).size === values.length;
  return values.map((at) => ({ at, label: (format ?? (distinct ? amount : String))(at) }));
}

/** Every second or third tick, if their labels would touch. @param {ReturnType<typeof ticks>} all @param {number} length */
function spaced(all, length) {
  const widest = 10 + LETTER_WIDTH * Math.max(...all.map(({ label }) => label.length));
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

/** Round dots in one path, which is far quicker than a circle each. @param {number[][]} pixels */
export const dots = (pixels) => pixels.map(([x, y]) => `M${x.toFixed(1)} ${y.toFixed(1)}h0`).join("");
