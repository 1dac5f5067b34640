// A tree in a panel, at a size that can be read: in roomy boxes if they fit, else compact ones, else folded.

import { treeAt } from "treestep/core/tree-at-step";
import { boxesOf } from "treestep/drawing/tree/box";
import { foldToFit } from "treestep/drawing/tree/folding";
import { gapFor, levelsIn, NO_FOLDS, OVERHANG, planned } from "treestep/drawing/tree/layout";
import { MOST_IN_A_PANEL, planOf, planStep } from "treestep/drawing/tree/plan";
import { closest, roomIn, scaleToFit } from "treestep/drawing/tree/scales";
import { sharing, stackedRows } from "treestep/drawing/tree/sharing";

/** @import { Box } from "treestep/drawing/tree/box" */
/** @import { Layout, Setting } from "treestep/drawing/tree/layout" */
/** @import { Size } from "treestep/drawing/tree/scales" */

/** The least space between the levels of a tree that is folded. */
const AIRY = 27;

/** `tidy` says that the finished tree is no wider than the room. @typedef {{ box: Box, tidy: boolean, levels: number }} Style */

/** @param {number} levels @param {Box} box @param {number} gap */
const heightOf = (levels, box, gap = box.down) => levels * (box.height + gap) - gap + OVERHANG;

/** @param {Scene} scene @param {number} index @param {Size} room @param {boolean} glance @returns {Style} */
function chooseStyle(scene, index, room, glance) {
  const { nodes, children } = treeAt(scene, planStep(scene, index));
  const levels = scene.nodes[nodes[nodes.length - 1]].depth + 1;
  const { compacts, terse } = boxesOf(scene);
  /** @param {Box} box */
  function isTidy(box) {
    if (nodes.length > MOST_IN_A_PANEL) return false;
    const { left, right } = planOf(scene, index, box);
    return right - left <= room.width;
  }
  const boxes = glance ? [...compacts, terse] : compacts;
  const whole = boxes.find((box) => heightOf(levels, box) <= room.height && isTidy(box));
  /** About how many nodes of a folded tree the room holds. @param {Box} box */
  function capacity(box) {
    const held = Array.from({ length: Math.min(levels, levelsIn(box, room.height)) }, (_, depth) =>
      Math.min(2 ** depth, room.width / (box.width(depth) + box.across)),
    );
    return held.reduce((sum, abreast) => sum + abreast, 0);
  }
  /** The width that the widest row of siblings needs, or else the room's. Leaves can be stacked. @param {Box} box */
  const span = (box) =>
    [...children.values()].reduce((most, branches) => {
      const pitch = box.width(scene.nodes[branches[0]].depth) + box.across;
      return Math.max(most, branches.filter((id) => children.has(id)).length * pitch - box.across);
    }, room.width);
  const spans = glance ? compacts.map(span) : null;
  const usable = spans ? compacts.filter((_, at) => spans[at] === Math.min(...spans)) : compacts;
  // A taller box must be worth its height.
  const box =
    whole ?? usable.reduce((best, other) => (capacity(other) > 1.1 * capacity(best) ? other : best));
  const tidy = isTidy(box);
  // Stacks matter only to a tree that would otherwise spread its few levels over the whole height.
  const spreads = !tidy && levels < levelsIn(box, room.height);
  return { box, tidy, levels: levels + (spreads ? stackedRows(scene, children, box, room.width) : 0) };
}

/** @type {WeakMap<Scene, { key: string, style: Style }>} */
const styles = new WeakMap();

/** The compact boxes that suit a tree in a panel. @param {Scene} scene @param {number} index @param {Size} size */
export function styleFor(scene, index, size, glance = false) {
  const key = `${planStep(scene, index)} ${size.width} ${size.height} ${glance}`;
  const kept = styles.get(scene);
  const style = kept?.key === key ? kept.style : chooseStyle(scene, index, roomIn(size), glance);
  styles.set(scene, { key, style });
  return style;
}

/**
 * @param {Scene} scene @param {number} index The step, from 0. @param {Size} size
 * @param {Partial<import("treestep/drawing/tree/folding").Wishes> & { treeAtStep?: TreeAtStep, glance?: boolean }} [options]
 * A tree that is only for a `glance` cannot be panned, so it takes narrower boxes or gives up its impurities to fit.
 * @returns {Layout}
 */
export function fitTree(scene, index, size, options = {}) {
  const { treeAtStep = treeAt(scene, index), opened = [], folded = NO_FOLDS } = options;
  const { kind } = scene.steps[index];
  const room = roomIn(size);
  const { tidy, levels, box: compact } = styleFor(scene, index, size, options.glance);

  /** @param {Box} box @param {TreeAtStep} shown @param {ReadonlySet<number>} shut */
  function lay(box, shown, shut) {
    const plan = tidy ? planOf(scene, index, box) : null;
    const widest = plan ? room.width / (plan.right - plan.left) : 1;
    const scale = Math.max(Math.min(widest, room.height / heightOf(levels, box), closest(size, box)), 1);
    // Where branches are folded anyway, a level is given up for edges that are easier to follow.
    const down = tidy ? box.down : Math.max(box.down, AIRY);
    const gap = gapFor(levels, { ...box, down }, room.height / scale);
    /** @type {Setting["place"]} */
    const place = plan ? planned(plan) : sharing(scene, box, room.width);
    const middle = plan ? (plan.left + plan.right) / 2 : 0;
    const first = {
      left: middle - room.width / 2,
      right: middle + room.width / 2,
      top: 0,
      bottom: room.height,
    };
    const liberties = {
      beyond: tidy && (kind !== "summary" || !box.compact),
      aside: kind === "summary" && box.compact,
    };
    const layout = foldToFit(
      { scene, treeAtStep: shown, box, gap, place },
      first,
      { opened, folded: shut },
      liberties,
    );
    // The view holds still where it can hold the finished tree. It opens with the root in the middle.
    const shift = index || kind === "summary" ? 0 : middle;
    const bottom = heightOf(levels, box, gap);
    const finished = plan && { left: plan.left - shift, right: plan.right - shift, top: 0, bottom };
    if (finished && scaleToFit(finished, size) >= 1) return { ...layout, view: finished };
    return box.compact ? layout : { ...layout, view: layout.bounds };
  }

  // Boxes do not change again while pruning shrinks the tree.
  const largest = kind === "prune" ? treeAt(scene, planStep(scene, index)) : treeAtStep;
  if (largest.nodes.length > MOST_IN_A_PANEL) return lay(compact, treeAtStep, folded);
  const { roomy } = boxesOf(scene);
  const { spots, bounds } = lay(roomy, largest, NO_FOLDS);
  const fits = scaleToFit(bounds, size) >= 1 && ![...spots.values()].some((spot) => spot.folded);
  return lay(fits ? roomy : compact, treeAtStep, folded);
}
