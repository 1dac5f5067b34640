// The explorer, magnified as a whole, so that the type in its trees, plots and formulas all grows alike.

/** How much each size magnifies, beyond what fills the screen. @type {Record<string, number>} */
export const SIZES = { smaller: 0.82, usual: 1, larger: 1.2 };
/** For each arrangement of the cards, the smallest unmagnified size at which they can be read. */
const ROOM = {
  pair: { width: 750, height: 500 },
  "beside-rows": { width: 930, height: 500 },
  "above-rows": { width: 750, height: 610 },
  many: { width: 880, height: 640 },
};
/** On a squarer screen than this, a pair of cards is stacked where it can be. */
const WIDE = 1.5;

/** @param {Link} link */
export const sizeOf = ({ view }) => (Object.hasOwn(SIZES, view.size) ? view.size : "usual");

/** A frame may be refused the full screen. The page is then presented in the room that it has. */
export function fillScreen() {
  if (document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => {});
}

/** @param {Explorer} explorer @param {boolean} wide @returns {keyof typeof ROOM} */
function arrangement({ root, showing }, wide) {
  const cards = root.querySelectorAll(".card").length;
  if (cards > 2) return "many";
  if (cards < 2 || !showing("rows")) return "pair";
  return wide ? "beside-rows" : "above-rows";
}

/** Gives the function that draws it. @param {Explorer} explorer */
export function createScreen(explorer) {
  const { root } = explorer;
  const page = /** @type {HTMLElement} */ (root.parentElement);
  let room = { width: 0, height: 0 };

  function magnify() {
    const { link } = explorer.state;
    const wide = room.width >= WIDE * room.height;
    const arranged = arrangement(explorer, wide);
    const filling = Math.min(room.width / ROOM[arranged].width, room.height / ROOM[arranged].height);
    const times = link.view.present ? Math.max(filling * SIZES[sizeOf(link)], 1) : 1;
    root.dataset.arranged = link.view.present ? arranged : "";
    root.classList.toggle("abreast", Boolean(link.view.present) && wide && arranged !== "many");
    root.style.setProperty("--magnification", times.toFixed(3));
  }

  new ResizeObserver(([{ contentRect }]) => {
    room = contentRect;
    // The explorer is watched too, and must not be resized while sizes are being reported.
    if (explorer.state.link.view.present) requestAnimationFrame(magnify);
  }).observe(page);

  return () => {
    const presenting = Boolean(explorer.state.link.view.present);
    const was = document.documentElement.classList.contains("presenting");
    if (!presenting && !was) return;
    document.documentElement.classList.toggle("presenting", presenting);
    if (!presenting && document.fullscreenElement) void document.exitFullscreen();
    magnify();
  };
}
