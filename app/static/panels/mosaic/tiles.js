// The mosaic's layout: each node's rectangle is shared among its children by their rows.

/**
 * @param {Scene} scene
 * @param {TreeAtStep} treeAtStep
 * @param {Size} size
 * @returns {Map<number, Rect>} Parents first, left to right.
 */
export function layOutTiles(scene, treeAtStep, size) {
  /** @type {Map<number, Rect>} */
  const rects = new Map();
  /** @type {[number, Rect][]} */
  const waiting = [[treeAtStep.root, { left: 0, top: 0, ...size }]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    rects.set(...next);
    const children = treeAtStep.children.get(next[0]) ?? [];
    const shares = divide(
      next[1],
      children.map((child) => scene.nodes[child].samples),
    );
    for (let branch = children.length - 1; branch >= 0; branch--)
      waiting.push([children[branch], shares[branch]]);
  }
  return rects;
}

/**
 * Slices across the longer side, with areas in proportion to the rows.
 * @param {Rect} rect
 * @param {number[]} rows
 * @returns {Rect[]}
 */
export function divide(rect, rows) {
  const total = rows.reduce((sum, each) => sum + each, 0) || 1;
  const [start, length] = /** @type {["left", "width"] | ["top", "height"]} */ (
    rect.width >= rect.height ? ["left", "width"] : ["top", "height"]
  );
  let used = 0;
  return rows.map((each) => {
    const slice = { ...rect, [start]: rect[start] + used, [length]: (rect[length] * each) / total };
    used += slice[length];
    return slice;
  });
}
