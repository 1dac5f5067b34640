// An ensemble's decision surface: requesting it, and painting it under the points.

import { targetColour } from "treestep/core/palette";
import { TARGET } from "treestep/drawing/axes";
import { rowOf } from "treestep/panels/predict/form";
import { stroke } from "treestep/panels/space/canvas";
import { drawBands, drawBorder, isCurve } from "treestep/panels/space/regions";
import { ensembleOf, treesAt } from "treestep/ui/members";

/** Opacity: from a class that barely wins to one that has every vote, and for regression. */
const TINT = { split: 0.04, agreed: 0.35, number: 0.45 };

/**
 * The request for a step, or null in a copy that does not hold it. A row being predicted sets the slice.
 * @param {Explorer} explorer @param {Projection} projection @param {number} index @returns {Params | null}
 */
export function surfaceRequest({ source, state }, { scene, x, y }, index) {
  const axes = y.column === TARGET ? [x.column] : [x.column, y.column];
  if (!source.served && String(axes) !== String(ensembleOf(scene).axes)) return null;
  const others = [...scene.features.keys()].filter((column) => !axes.includes(column));
  const probe = source.served && state.probe;
  return {
    step: treesAt(scene, index),
    x: x.column,
    ...(y.column === TARGET ? {} : { y: y.column }),
    ...(probe && others.length ? { row: rowOf(scene, others, probe.values) } : {}),
  };
}

/** The pixels of an axis's edges, with both ends. @param {AxisScale} scale @param {number[]} [edges] */
const pixelsOf = (scale, edges = []) =>
  [-Infinity, ...edges, Infinity].map((edge) => Math.round(scale.pixel(edge)));

/** Decodes the run-length encoding: each run with its first cell, and that cell's column and line. @param {Surface} surface */
function* runsOf({ edges, lengths }) {
  const width = edges[0].length + 1;
  let cell = 0;
  for (const [run, length] of lengths.entries()) {
    yield { run, length, cell, from: cell % width, line: Math.floor(cell / width) };
    cell += length;
  }
}

/** @param {CanvasRenderingContext2D} ctx @param {Plotted} plotted @param {Surface | null} surface */
export function paintSurface(ctx, plotted, surface) {
  if (surface) (isCurve(plotted.projection) ? drawCurve : shade)(ctx, plotted, surface);
  drawBands(ctx, plotted);
  drawBorder(ctx, plotted);
}

/** @param {CanvasRenderingContext2D} ctx @param {Plotted} plotted @param {Surface} surface */
function shade(ctx, { projection: { scene }, area, colours }, surface) {
  const { edges, answers, shares } = surface;
  const [xs, ys] = [pixelsOf(area.x, edges[0]), pixelsOf(area.y, edges[1])];
  const even = 100 / scene.classes.length;
  const winners = new Float64Array((xs.length - 1) * (ys.length - 1));
  for (const { run, length, cell, from, line } of runsOf(surface)) {
    const lead = shares ? Math.max(shares[run] - even, 0) / (100 - even || 1) : 0;
    ctx.globalAlpha = shares ? TINT.split + (TINT.agreed - TINT.split) * lead : TINT.number;
    ctx.fillStyle = targetColour(scene, answers[run]);
    ctx.fillRect(xs[from], ys[line], xs[from + length] - xs[from], ys[line + 1] - ys[line]);
    winners.fill(answers[run], cell, cell + length);
  }
  ctx.globalAlpha = 1;
  if (!shares) return;
  traceBoundary(ctx, winners, xs, ys);
  stroke(ctx, { colour: colours.muted, width: 1 });
}

/** Begin a path of the edges at which the winner changes. @param {CanvasRenderingContext2D} ctx @param {Float64Array} winners @param {number[]} xs @param {number[]} ys */
function traceBoundary(ctx, winners, xs, ys) {
  const width = xs.length - 1;
  ctx.beginPath();
  winners.forEach((winner, cell) => {
    const [across, line] = [cell % width, Math.floor(cell / width)];
    const [x, y] = [xs[across] + 0.5, ys[line] + 0.5];
    if (across && winner !== winners[cell - 1]) {
      ctx.moveTo(x, y);
      ctx.lineTo(x, ys[line + 1] + 0.5);
    }
    if (line && winner !== winners[cell - width]) {
      ctx.moveTo(x, y);
      ctx.lineTo(xs[across + 1] + 0.5, y);
    }
  });
}

/** The prediction as a step function. @param {CanvasRenderingContext2D} ctx @param {Plotted} plotted @param {Surface} surface */
function drawCurve(ctx, { projection, area, colours }, surface) {
  const xs = pixelsOf(area.x, surface.edges[0]);
  ctx.beginPath();
  for (const { run, length, from } of runsOf(surface)) {
    const y = area.y.pixel(surface.answers[run]);
    ctx[projection.x.categories ? "moveTo" : "lineTo"](xs[from], y);
    ctx.lineTo(xs[from + length], y);
  }
  ctx.lineJoin = "round";
  stroke(ctx, { colour: colours.text, width: 2.5 });
}
