// Lists of a tree's nodes that several panels need.

/** The ids from the root down to a node. @param {Scene} scene @param {number} id */
export function pathTo({ nodes }, id) {
  const path = [id];
  for (let above = nodes[id].parent; above !== null; above = nodes[above].parent) path.push(above);
  return path.reverse();
}

/** The nodes that have no children at a step. @param {Scene} scene @param {TreeAtStep} treeAtStep */
export const leavesOf = (scene, { nodes, children }) =>
  nodes.filter((id) => !children.has(id)).map((id) => scene.nodes[id]);
