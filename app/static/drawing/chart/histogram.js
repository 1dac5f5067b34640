// A histogram of some points' numbers, with a line at one value.
import { html, svg } from "lit-html";
import { chartFrame } from "treestep/drawing/chart/frame";

const BINS = 24;

/**
 * @param {Size} size
 * @param {object} content
 * @param {string} content.title
 * @param {Span} content.span
 * @param {number[]} content.values
 * @param {number[]} content.weights
 * @param {string} content.counted What the bars count.
 * @param {(value: number) => string} content.colour
 * @param {{ at: number, label: string }} content.mark
 */
export function histogram(size, { title, span, values, weights, counted, colour, mark }) {
  const [low, high] = span[0] < span[1] ? span : [span[0] - 1, span[0] + 1];
  const width = (high - low) / BINS;
  const heights = Array.from({ length: BINS }, () => 0);
  values.forEach((value, at) => {
    heights[Math.min(BINS - 1, Math.floor((value - low) / width))] += weights[at];
  });
  const yAxis = { title: counted, span: /** @type {Span} */ ([0, Math.max(...heights) * 1.15]), whole: true };
  const { x, y, axes, top, bottom, right } = chartFrame(size, { title, span: [low, high] }, yAxis);
  const bars = heights.map((height, bin) => {
    const from = low + bin * width;
    return svg`<rect x=${x(from) + 0.5} width=${Math.max(0, x(low + width) - x(low) - 1)} y=${y(height)}
      height=${bottom - y(height)} rx="1.5" fill=${colour(from + width / 2)} />`;
  });
  const at = x(Math.max(low, Math.min(high, mark.at)));
  const leftward = at > right - 100;
  return html`<svg class="chart" width=${size.width} height=${size.height} role="img" aria-label="Histogram of ${title}; ${mark.label}">
    ${axes}${bars}
    <line class="chart-mark" x1=${at} x2=${at} y1=${top - 8} y2=${bottom} />
    <text class="chart-label" x=${at + (leftward ? -6 : 6)} y=${top + 2} text-anchor=${leftward ? "end" : "start"}>${mark.label}</text>
  </svg>`;
}
