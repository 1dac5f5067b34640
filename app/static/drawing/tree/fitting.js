// Fits a tree to a panel at a readable size: in large boxes if they fit, else in compact ones, else folded.

import { treeAt } from "treestep/core/tree-at-step";
import { boxesOf } from "treestep/drawing/tree/box";
import { foldToFit } from "treestep/drawing/tree/folding";
import { gapFor, levelsIn, NO_FOLDS, OVERHANG, tidyPositions } from "treestep/drawing/tree/layout";
import { layoutStep, MOST_IN_A_PANEL, tidyLayoutOf } from "treestep/drawing/tree/tidy";
import { innerSize, maxAutoScale, scaleToFit } from "treestep/drawing/tree/viewport";
import { stackedRows, widePositions } from "treestep/drawing/tree/wide";

/** @import { Box } from "treestep/drawing/tree/box" */
/** @import { Layout, LayoutContext } from "treestep/drawing/tree/layout" */

/** The least space between the levels of a tree that is folded. */
const FOLDED_GAP = 27;

/** `fitsWidth` is true if the finished tree's tidy layout fits the panel's width. @typedef {{ box: Box, fitsWidth: boolean, levels: number }} Style */

/** @param {number} levels @param {Box} box @param {number} gap */
const heightOf = (levels, box, gap = box.down) => levels * (box.height + gap) - gap + OVERHANG;

/** @param {Scene} scene @param {number} index @param {Size} room @param {boolean} isStatic @returns {Style} */
function chooseStyle(scene, index, room, isStatic) {
  const { nodes, children } = treeAt(scene, layoutStep(scene, index));
  const levels = scene.nodes[nodes[nodes.length - 1]].depth + 1;
  const { compacts, terse } = boxesOf(scene);
  /** @param {Box} box */
  function tidyFits(box) {
    if (nodes.length > MOST_IN_A_PANEL) return false;
    const { left, right } = tidyLayoutOf(scene, index, box);
    return right - left <= room.width;
  }
  const boxes = isStatic ? [...compacts, terse] : compacts;
  const whole = boxes.find((box) => heightOf(levels, box) <= room.height && tidyFits(box));
  /** About how many nodes of a folded tree fit in the panel. @param {Box} box */
  function capacity(box) {
    const held = Array.from({ length: Math.min(levels, levelsIn(box, room.height)) }, (_, depth) =>
      Math.min(2 ** depth, room.width / (box.width(depth) + box.across)),
    );
    return held.reduce((sum, inLevel) => sum + inLevel, 0);
  }
  /** The width that the widest row of siblings needs, and at least the panel's. Leaves can be stacked. @param {Box} box */
  const span = (box) =>
    [...children.values()].reduce((most, branches) => {
      const pitch = box.width(scene.nodes[branches[0]].depth) + box.across;
      return Math.max(most, branches.filter((id) => children.has(id)).length * pitch - box.across);
    }, room.width);
  const spans = isStatic ? compacts.map(span) : null;
  const usable = spans ? compacts.filter((_, at) => spans[at] === Math.min(...spans)) : compacts;
  // A taller box is used only if it shows 10% more nodes.
  const box =
    whole ?? usable.reduce((best, other) => (capacity(other) > 1.1 * capacity(best) ? other : best));
  const fitsWidth = tidyFits(box);
  // Reserve height for stacked leaves only if the tree's levels leave some spare.
  const spreads = !fitsWidth && levels < levelsIn(box, room.height);
  return { box, fitsWidth, levels: levels + (spreads ? stackedRows(scene, children, box, room.width) : 0) };
}

/** @type {WeakMap<Scene, { key: string, style: Style }>} */
const styles = new WeakMap();

/** The compact boxes that suit a tree in a panel. @param {Scene} scene @param {number} index @param {Size} size */
export function styleFor(scene, index, size, isStatic = false) {
  const key = `${layoutStep(scene, index)} ${size.width} ${size.height} ${isStatic}`;
  const kept = styles.get(scene);
  const style = kept?.key === key ? kept.style : chooseStyle(scene, index, innerSize(size), isStatic);
  styles.set(scene, { key, style });
  return style;
}

/**
 * @param {Scene} scene @param {number} index The step, from 0. @param {Size} size
 * @param {Partial<import("treestep/drawing/tree/folding").FoldRequests> & { treeAtStep?: TreeAtStep, isStatic?: boolean }} [options]
 * A static tree cannot be panned, so it takes narrower boxes or drops its impurities to fit.
 * @returns {Layout}
 */
export function fitTree(scene, index, size, options = {}) {
  const { treeAtStep = treeAt(scene, index), opened = [], folded = NO_FOLDS } = options;
  const { kind } = scene.steps[index];
  const room = innerSize(size);
  const { fitsWidth, levels, box: compact } = styleFor(scene, index, size, options.isStatic);

  /** @param {Box} box @param {TreeAtStep} shown @param {ReadonlySet<number>} keptFolded */
  function layOutIn(box, shown, keptFolded) {
    const tidy = fitsWidth ? tidyLayoutOf(scene, index, box) : null;
    const widest = tidy ? room.width / (tidy.right - tidy.left) : 1;
    const scale = Math.max(Math.min(widest, room.height / heightOf(levels, box), maxAutoScale(size, box)), 1);
    // A folded tree gets wider gaps, which cost a level but make the edges easier to follow.
    const down = fitsWidth ? box.down : Math.max(box.down, FOLDED_GAP);
    const gap = gapFor(levels, { ...box, down }, room.height / scale);
    /** @type {LayoutContext["place"]} */
    const place = tidy ? tidyPositions(tidy) : widePositions(scene, box, room.width);
    const middle = tidy ? (tidy.left + tidy.right) / 2 : 0;
    const half = room.width / 2;
    const rootView = { left: middle - half, right: middle + half, top: 0, bottom: room.height };
    const allow = {
      beyond: fitsWidth && (kind !== "summary" || !box.compact),
      aside: kind === "summary" && box.compact,
    };
    const context = { scene, treeAtStep: shown, box, gap, place };
    const layout = foldToFit(context, rootView, { opened, folded: keptFolded }, allow);
    // If the finished tree fits, frame it at every step, so that the view stays still. Step 0 centres the root.
    const shift = index || kind === "summary" ? 0 : middle;
    const bottom = heightOf(levels, box, gap);
    const finished = tidy && { left: tidy.left - shift, right: tidy.right - shift, top: 0, bottom };
    if (finished && scaleToFit(finished, size) >= 1) return { ...layout, view: finished };
    return box.compact ? layout : { ...layout, view: layout.bounds };
  }

  // Boxes do not change again while pruning shrinks the tree.
  const largest = kind === "prune" ? treeAt(scene, layoutStep(scene, index)) : treeAtStep;
  if (largest.nodes.length > MOST_IN_A_PANEL) return layOutIn(compact, treeAtStep, folded);
  const { large } = boxesOf(scene);
  const { vertices, bounds } = layOutIn(large, largest, NO_FOLDS);
  const fits = scaleToFit(bounds, size) >= 1 && ![...vertices.values()].some((vertex) => vertex.folded);
  return layOutIn(fits ? large : compact, treeAtStep, folded);
}
