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
    const groups = children.map((child) => scene.nodes[child]);
    const shares = divide(next[1], groups);
    for (let branch = children.length - 1; branch >= 0; branch--)
      waiting.push([children[branch], shares[branch]]);
  }
  return rects;
}

/**
 * Slices across the longer side, with areas in proportion to the rows.
 * @param {Rect} rect
 * @param {{ samples: number }[]} groups
 * @returns {Rect[]}
 */
export function divide(rect, groups) {
  const total = groups.reduce((sum, { samples }) => sum + samples, 0) || 1;
  const [start, length] = /** @type {["left", "width"] | ["top", "height"]} */ (
    rect.width >= rect.height ? ["left", "width"] : ["top", "height"]
  );
  let used = 0;
  return groups.map(({ samples }) => {
    const slice = { ...rect, [start]: rect[start] + used, [length]: (rect[length] * samples) / total };
    used += slice[length];
    return slice;
  });
}
