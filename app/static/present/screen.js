// The explorer, magnified as a whole, so that the type in its trees, plots and formulas all grows alike.

/** How much each size magnifies, beyond what fills the screen. @type {Record<string, number>} */
export const SIZES = { smaller: 0.82, usual: 1, larger: 1.2 };
/** The least room, before magnifying, in which one and two rows of cards read well. */
const ROOM = [
  { width: 750, height: 500 },
  { width: 900, height: 640 },
];
const MOST_ABREAST = 2;

/** @param {Link} link */
export const sizeOf = ({ view }) => (Object.hasOwn(SIZES, view.size) ? view.size : "usual");

/** A frame may be refused the full screen. The page is then presented in the room that it has. */
export function fillScreen() {
  if (document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => {});
}

/** @param {Explorer} explorer */
export function createScreen(explorer) {
  const { root } = explorer;
  const page = /** @type {HTMLElement} */ (root.parentElement);
  /** @type {DOMRectReadOnly | undefined} */
  let room;
  let cards = 0;

  function magnify() {
    const { link } = explorer.state;
    const least = ROOM[Number(cards > MOST_ABREAST)];
    const filling = room ? Math.min(room.width / least.width, room.height / least.height) : 1;
    const times = link.view.present ? Math.max(filling * SIZES[sizeOf(link)], 1) : 1;
    root.style.setProperty("--magnification", times.toFixed(3));
  }

  const resized = new ResizeObserver(([{ contentRect }]) => {
    room = contentRect;
    // The explorer is watched too, and must not be resized while sizes are being reported.
    requestAnimationFrame(magnify);
  });
  resized.observe(page);

  return {
    /** @param {number} count How many cards are on show. */
    draw(count) {
      const presenting = Boolean(explorer.state.link.view.present);
      const was = document.documentElement.classList.contains("presenting");
      if (!presenting && !was) return;
      cards = count;
      document.documentElement.classList.toggle("presenting", presenting);
      root.classList.toggle("abreast", presenting && cards <= MOST_ABREAST);
      if (!presenting && document.fullscreenElement) void document.exitFullscreen();
      magnify();
    },
    destroy: () => resized.disconnect(),
  };
}
