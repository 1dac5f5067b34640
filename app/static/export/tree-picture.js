// The whole tree at this step as a PNG: the Tree panel's own drawing, copied to a canvas shape by shape.
// An SVG shown as an image could use neither the page's style sheets nor its fonts.

import { html, render } from "lit-html";
import { ink } from "treestep/palette";
import { Refusal } from "treestep/request";
import { drawTree } from "treestep/tree/drawing";
import { layOut } from "treestep/tree/layout";
import { marksOf, titlesOf } from "treestep/tree/marks";

const ROOM = { width: 900, height: 420 };
const MARGIN = 16;
const DENSITY = { best: 3, least: 0.75 };
/** The largest canvas that every browser makes. */
const CANVAS = { side: 16_384, pixels: 16_000_000 };

/** @param {SVGGraphicsElement} shape */
function outline(shape) {
  if (shape instanceof SVGPathElement) return new Path2D(shape.getAttribute("d") ?? "");
  const path = new Path2D();
  const { x, y, width, height } = shape.getBBox();
  path.roundRect(x, y, width, height, Number(shape.getAttribute("rx")));
  return path;
}

/** @param {OffscreenCanvasRenderingContext2D} pen @param {SVGGraphicsElement} shape */
function copyShape(pen, shape) {
  const style = getComputedStyle(shape);
  if (shape instanceof SVGTextElement) {
    pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    pen.textAlign = style.textAnchor === "middle" ? "center" : style.textAnchor === "end" ? "right" : "left";
    pen.fillStyle = style.fill;
    pen.fillText(shape.textContent, Number(shape.getAttribute("x")), Number(shape.getAttribute("y")));
    return;
  }
  const path = outline(shape);
  if (style.fill !== "none") {
    pen.fillStyle = style.fill;
    pen.fill(path);
  }
  if (style.stroke === "none") return;
  pen.strokeStyle = style.stroke;
  pen.lineWidth = Number.parseFloat(style.strokeWidth);
  pen.setLineDash(style.strokeDasharray.match(/[\d.]+/g)?.map(Number) ?? []);
  pen.stroke(path);
}

/** @param {number} width @param {number} height */
function densityFor(width, height) {
  const fits = Math.min(CANVAS.side / Math.max(width, height), Math.sqrt(CANVAS.pixels / (width * height)));
  if (fits < DENSITY.least)
    throw new Refusal("This tree is too large to read in a PNG. Save it as SVG instead.");
  return Math.min(fits, DENSITY.best);
}

/** @param {Explorer} explorer @returns {Promise<Blob>} */
export async function treePng({ root, state }) {
  const { scene, index, standing, step, node } = state;
  const layout = layOut(scene, index, { standing, room: ROOM });
  const { left, top, right, bottom } = layout.bounds;
  const [width, height] = [right - left + 2 * MARGIN, bottom - top + 2 * MARGIN];
  const density = densityFor(width, height);
  const canvas = new OffscreenCanvas(width * density, height * density);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = ink("surface", state.theme);
  pen.fillRect(0, 0, canvas.width, canvas.height);

  const current = step.kind === "summary" ? null : (layout.spots.get(node.id) ?? null);
  const look = {
    index,
    marks: marksOf(layout, { ...state, pointed: null }, current),
    titles: titlesOf(state),
  };
  const host = root.appendChild(
    Object.assign(document.createElement("div"), { className: "unseen-picture" }),
  );
  render(html`<svg class="tree">${drawTree(layout, look)}</svg>`, host);
  const placing = new DOMMatrix().scale(density).translate(MARGIN - left, MARGIN - top);
  for (const shape of /** @type {NodeListOf<SVGGraphicsElement>} */ (
    host.querySelectorAll("rect, path, text")
  )) {
    pen.setTransform(placing.multiply(shape.getCTM() ?? undefined));
    copyShape(pen, shape);
  }
  host.remove();
  return canvas.convertToBlob();
}
