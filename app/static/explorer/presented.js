// Which panels a link presents.

/** @typedef {ReturnType<Explorer["offered"]>} Placed */

/** The cards presented until the teacher chooses. Panels that were opened or enlarged are added. */
const PICTURES = ["tree", "space"];

/** @param {Placed} offered @param {Link["view"]} view */
export function presented(offered, { present, panels, tabs, enlarged }) {
  if (!present) return offered;
  const chosen = offered.filter(({ panel }) => present.split(",").includes(panel.id));
  if (chosen.length) return chosen;
  return offered.filter(
    ({ panel, card }) =>
      panels || PICTURES.includes(card) || card === enlarged || tabs?.split(",").includes(panel.id),
  );
}
