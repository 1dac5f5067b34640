// Hovering over and clicking on points and regions.

import { html, nothing, render } from "lit-html";
import { cell, count, plural, prediction } from "treestep/core/format";
import { swatch } from "treestep/core/palette";
import { valuesOf } from "treestep/core/predicted-row";
import { statusAt } from "treestep/core/tree-at-step";
import { PARTS } from "treestep/drawing/accuracy/stages";
import { TARGET, valueAt } from "treestep/drawing/axes";
import { conditions } from "treestep/panels/space/caption";
import { ensembleFacts } from "treestep/panels/space/ensemble";
import { inside, pixelOf } from "treestep/panels/space/plot";
import { nodeAt } from "treestep/panels/space/projection";
import { div } from "treestep/ui/dom";
import { OUT_OF_BAG } from "treestep/ui/members";
import { pixelIn } from "treestep/ui/size";

const MOST_CONDITIONS_IN_TIP = 4;

/**
 * The pointer's pixel, and the nearest point within reach. Null outside the axes.
 * @param {HTMLElement} container
 * @param {Plotted | null} plotted
 * @param {MouseEvent} event
 */
export function hitTest(container, plotted, event) {
  const [x, y] = pixelIn(container, event);
  if (!plotted || !inside(plotted.area, x, y)) return null;
  const slack = event instanceof PointerEvent && event.pointerType === "touch" ? 12 : 3;
  let [point, least] = [/** @type {number | null} */ (null), Infinity];
  for (const each of plotted.projection.drawn) {
    const pixel = pixelOf(plotted, each);
    const distance = pixel ? Math.hypot(pixel[0] - x, pixel[1] - y) : Infinity;
    if (distance < least && distance <= plotted.markers.size[each] / 2 + slack)
      [point, least] = [each, distance];
  }
  return { plotted, x, y, point };
}

/** @typedef {NonNullable<ReturnType<typeof hitTest>>} Hit */

/**
 * @param {HTMLElement} container
 * @param {import("treestep/panels/space/plot").Plot} plot
 * @param {Explorer} explorer
 * @param {() => boolean} busy Whether another gesture has the pointer.
 */
export function listenForPointer(container, plot, explorer, busy) {
  const tip = container.appendChild(div("space-tip"));
  let shown = "";
  const hide = () => {
    tip.hidden = true;
    if (shown) explorer.act.point(null);
    shown = "";
  };
  /** @param {Hit} hit */
  const show = (hit) => {
    const { state } = explorer;
    const node = regionAt(hit, state.treeAtStep);
    if (hit.point === null && node === state.treeAtStep.root) return hide();
    const target = hit.point === null ? { node } : { points: [hit.point] };
    if (shown !== JSON.stringify(target)) {
      shown = JSON.stringify(target);
      const { point, plotted } = hit;
      render(point === null ? regionTip(state, node) : pointTip(plotted.projection, point, state), tip);
      explorer.act.point(target);
    }
    placeTip(tip, container, hit);
  };
  /** @param {MouseEvent} event */
  const hitOf = (event) => {
    const current = plot.plotted?.projection.scene === explorer.state.scene;
    return current && !busy() ? hitTest(container, plot.plotted, event) : null;
  };
  container.addEventListener("pointermove", (event) => {
    const hit = event.buttons ? null : hitOf(event);
    if (hit) show(hit);
    else if (event.pointerType !== "touch") hide();
  });
  container.addEventListener("pointerleave", hide);
  container.addEventListener("click", (event) => {
    const hit = hitOf(event);
    if (!hit) return;
    const { state, act } = explorer;
    if (predicting(explorer)) act.setProbe({ values: probeValues(hit, state), path: [] });
    // A finger cannot hover, so a tap on a point shows its tooltip.
    else if (event.pointerType === "touch" && hit.point !== null) show(hit);
    else if (!state.scene.ensemble) act.goToNode(regionAt(hit, state.treeAtStep));
  });
  hide();
  return { hide };
}

/** A phone shows one panel at a time, so there Predict counts as open while it holds a row. @param {Explorer} explorer */
const predicting = ({ showing, state }) =>
  showing("predict") || (state.probe !== null && !showing("tree") && !showing("trees"));

/** @param {Hit} hit @param {TreeAtStep} treeAtStep */
function regionAt({ plotted: { projection, area }, x, y }, treeAtStep) {
  return nodeAt(projection, treeAtStep, area.x.position(x), area.y.position(y));
}

/** The row to predict after a click: the clicked point's row, or else the current one moved to the click. @param {Hit} hit @param {State} state */
function probeValues({ plotted: { projection, area }, x, y, point }, { scene, probe }) {
  if (point !== null) return valuesOf(scene, point);
  const values = scene.features.map((_, column) => probe?.values[column] ?? null);
  values[projection.x.column] = valueAt(projection.x, area.x, x);
  if (projection.y.column !== TARGET) values[projection.y.column] = valueAt(projection.y, area.y, y);
  return values;
}

/** @param {HTMLElement} tip @param {HTMLElement} container @param {Hit} hit */
function placeTip(tip, container, { x, y }) {
  tip.hidden = false;
  const left = x + 14 + tip.offsetWidth > container.clientWidth ? x - 14 - tip.offsetWidth : x + 14;
  const top = Math.min(y + 12, container.clientHeight - tip.offsetHeight);
  tip.style.translate = `${Math.max(0, left)}px ${Math.max(0, top)}px`;
}

/** @param {Scene} scene @param {number} value */
function outcome(scene, value) {
  return html`${scene.task === "classification" ? swatch(value) : nothing}
    <b dir="auto">${prediction(scene, value)}</b>`;
}

/** @param {Projection} projection @param {number} point @param {State} state */
function pointTip({ scene, x, y }, point, state) {
  const { rows, target, weights, parts } = scene.points;
  const facts = [`row ${count(rows[point] + 1)}`];
  if (parts?.[point]) facts.push(PARTS[parts[point]]);
  if (weights && !scene.ensemble && parts?.[point] !== OUT_OF_BAG)
    facts.push(`weight ${count(weights[point])}`);
  facts.push(...ensembleFacts(state, point));
  const axes = [x, y].filter((axis) => axis.column !== TARGET);
  return html`<div>${outcome(scene, target[point])} <span class="muted">${facts.join(" · ")}</span></div>
    ${axes.map((axis) => html`<div><bdi class="muted">${axis.name}</bdi> ${cell(axis, axis.values[point])}</div>`)}`;
}

/** @param {State} state @param {number} id */
function regionTip({ scene, index }, id) {
  const node = scene.nodes[id];
  const lines = conditions(scene, node);
  if (lines.length > MOST_CONDITIONS_IN_TIP) lines.splice(0, lines.length - MOST_CONDITIONS_IN_TIP, "…");
  const lead =
    scene.task === "regression" ? "mean" : statusAt(node, index) === "leaf" ? "predicts" : "mostly";
  return html`<div>${plural(node.samples, "row")}, ${lead} ${outcome(scene, node.prediction)}</div>
    ${lines.map((line) => html`<div class="muted">${line}</div>`)}`;
}
