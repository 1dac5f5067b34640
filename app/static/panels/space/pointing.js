// Pointing at a point or a region, and clicking on one.

import { html, nothing, render } from "lit-html";
import { cell, count, plural, prediction } from "treestep/core/format";
import { swatch } from "treestep/core/palette";
import { statusAt } from "treestep/core/tree-at-step";
import { PARTS } from "treestep/drawing/accuracy/stages";
import { TARGET, valueAt } from "treestep/drawing/axes";
import { conditions } from "treestep/panels/space/caption";
import { ensembleFacts } from "treestep/panels/space/ensemble";
import { inside, pixelOf } from "treestep/panels/space/plot";
import { nodeAt } from "treestep/panels/space/projection";
import { OUT_OF_BAG } from "treestep/ui/members";
import { pixelIn } from "treestep/ui/size";

const MOST_CONDITIONS_IN_TIP = 4;

/**
 * What lies under a pointer: its pixel, and the nearest point within reach. Null outside the axes.
 * @param {HTMLElement} stage
 * @param {Sheet | null} sheet
 * @param {MouseEvent} event
 */
export function under(stage, sheet, event) {
  const [x, y] = pixelIn(stage, event);
  if (!sheet || !inside(sheet.frame, x, y)) return null;
  const slack = event instanceof PointerEvent && event.pointerType === "touch" ? 12 : 3;
  let [point, least] = [/** @type {number | null} */ (null), Infinity];
  for (const each of sheet.projection.drawn) {
    const pixel = pixelOf(sheet, each);
    const distance = pixel ? Math.hypot(pixel[0] - x, pixel[1] - y) : Infinity;
    if (distance < least && distance <= sheet.markers.size[each] / 2 + slack)
      [point, least] = [each, distance];
  }
  return { sheet, x, y, point };
}

/** @typedef {NonNullable<ReturnType<typeof under>>} Spot */

/**
 * @param {HTMLElement} stage
 * @param {import("treestep/panels/space/plot").Plot} plot
 * @param {Explorer} explorer
 * @param {() => boolean} busy Whether another gesture has the pointer.
 */
export function listenForPointing(stage, plot, explorer, busy) {
  const tip = stage.appendChild(Object.assign(document.createElement("div"), { className: "space-tip" }));
  let shown = "";
  const hide = () => {
    tip.hidden = true;
    if (shown) explorer.act.point(null);
    shown = "";
  };
  /** @param {Spot} spot */
  const show = (spot) => {
    const { treeAtStep } = explorer.state;
    const node = regionAt(spot, treeAtStep);
    if (spot.point === null && node === treeAtStep.root) return hide();
    const target = spot.point === null ? { node } : { points: [spot.point] };
    if (shown !== JSON.stringify(target)) {
      shown = JSON.stringify(target);
      render(
        spot.point === null
          ? regionTip(explorer.state, node)
          : pointTip(spot.sheet.projection, spot.point, explorer.state),
        tip,
      );
      explorer.act.point(target);
    }
    placeTip(tip, stage, spot);
  };
  /** @param {MouseEvent} event */
  const spotOf = (event) => {
    const current = plot.sheet?.projection.scene === explorer.state.scene;
    return current && !busy() ? under(stage, plot.sheet, event) : null;
  };
  stage.addEventListener("pointermove", (event) => {
    const spot = event.buttons ? null : spotOf(event);
    if (spot) show(spot);
    else if (event.pointerType !== "touch") hide();
  });
  stage.addEventListener("pointerleave", hide);
  stage.addEventListener("click", (event) => {
    const spot = spotOf(event);
    if (!spot) return;
    const { state, act } = explorer;
    if (predicting(explorer)) act.setProbe({ values: probeValues(spot, state), path: [] });
    // A finger cannot hover, so a tap on a point reads it.
    else if (event.pointerType === "touch" && spot.point !== null) show(spot);
    else if (!state.scene.ensemble) act.goToNode(regionAt(spot, state.treeAtStep));
  });
  hide();
  return { hide };
}

/** A phone shows one panel at a time, so there Predict counts as open while it holds a row. @param {Explorer} explorer */
const predicting = ({ showing, state }) =>
  showing("predict") || (state.probe !== null && !showing("tree") && !showing("trees"));

/** @param {Spot} spot @param {TreeAtStep} treeAtStep */
function regionAt({ sheet: { projection, frame }, x, y }, treeAtStep) {
  return nodeAt(projection, treeAtStep, frame.x.position(x), frame.y.position(y));
}

/** A clicked point's whole row; elsewhere, the probe moved on the two axes. @param {Spot} spot @param {State} state */
function probeValues({ sheet: { projection, frame }, x, y, point }, { scene, probe }) {
  if (point !== null) return scene.points.values.map((values) => values[point]);
  const values = scene.features.map((_, column) => probe?.values[column] ?? null);
  values[projection.x.column] = valueAt(projection.x, frame.x, x);
  if (projection.y.column !== TARGET) values[projection.y.column] = valueAt(projection.y, frame.y, y);
  return values;
}

/** @param {HTMLElement} tip @param {HTMLElement} stage @param {Spot} spot */
function placeTip(tip, stage, { x, y }) {
  tip.hidden = false;
  const left = x + 14 + tip.offsetWidth > stage.clientWidth ? x - 14 - tip.offsetWidth : x + 14;
  const top = Math.min(y + 12, stage.clientHeight - tip.offsetHeight);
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
