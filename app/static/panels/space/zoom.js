// The user's zoom, as the link holds it: the node and the two columns that it belongs to, then the ends of x and of y.

/** @param {Projection} projection */
const ownerOf = ({ top, x, y }) => `${top},${x.column},${y.column}:`;

/** @param {Projection} projection @param {number[]} ends */
export const zoomView = (projection, ends) => ({ zoom: ownerOf(projection) + ends.join() });

/** @param {State} state @param {Projection} projection @returns {[Span, Span] | null} */
export function zoomOf({ link }, projection) {
  const { zoom = "" } = link.view;
  if (!zoom.startsWith(ownerOf(projection))) return null;
  const [x0, x1, y0, y1] = zoom.slice(ownerOf(projection).length).split(",").map(Number);
  const sound = [x1 - x0, y1 - y0].every((length) => Number.isFinite(length) && length !== 0) && x0 < x1;
  return sound
    ? [
        [x0, x1],
        [y0, y1],
      ]
    : null;
}
