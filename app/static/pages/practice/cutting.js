// Drawing a cut across the feature space, with a mouse, a pen or a finger.

import { TARGET, valueAt } from "treestep/drawing/axes";
import { under } from "treestep/panels/space/pointing";
import { pixelIn } from "treestep/ui/size";

/** @import { Spot } from "treestep/panels/space/pointing" */

/** A press that moves fewer pixels than this is a click, which reads a point. */
const LEAST_STROKE = 12;
const SIDES = /** @type {const} */ (["left", "top", "width", "height"]);

/** The straight cut that a stroke stands for, if it is long enough. @param {Spot} from @param {[number, number]} to */
function cutOf({ sheet: { projection, frame }, x, y }, [toX, toY]) {
  const [across, down] = [Math.abs(toX - x), Math.abs(toY - y)];
  if (Math.max(across, down) < LEAST_STROKE) return null;
  const upright = down >= across || projection.y.column === TARGET;
  const pixel = upright ? (x + toX) / 2 : (y + toY) / 2;
  const [axis, ruler] = upright ? [projection.x, frame.x] : [projection.y, frame.y];
  const line = upright ? { ...frame, left: pixel, width: 0 } : { ...frame, top: pixel, height: 0 };
  return { column: axis.column, cut: axis.categories ? "" : String(valueAt(axis, ruler, pixel)), line };
}

/**
 * @param {{ parts: { stage: HTMLElement }, plot: import("treestep/panels/space/plot").Plot }} view The feature space.
 * @param {() => Coach["drawCut"]} taker Who takes a cut now, if anyone does.
 */
export function listenForCuts({ parts: { stage }, plot }, taker) {
  const guide = Object.assign(document.createElement("div"), { className: "drawn-cut", hidden: true });
  stage.append(guide);
  /** @type {Spot | null} */
  let pressed = null;
  let drawn = false;
  const capture = { capture: true };

  stage.addEventListener(
    "pointerdown",
    (event) => {
      drawn = false;
      pressed = taker() && !event.button ? under(stage, plot.sheet, event) : null;
      if (!pressed) return;
      // Without the mouse events that would follow, Plotly does not start to zoom.
      event.preventDefault();
      stage.setPointerCapture(event.pointerId);
    },
    capture,
  );
  stage.addEventListener("pointermove", (event) => {
    const line = pressed && cutOf(pressed, pixelIn(stage, event))?.line;
    guide.hidden = !line;
    if (line) for (const side of SIDES) guide.style[side] = `${line[side]}px`;
  });
  stage.addEventListener("pointerup", (event) => {
    const made = pressed && cutOf(pressed, pixelIn(stage, event));
    drawn = Boolean(made);
    if (made) taker()?.(made.column, made.cut);
  });
  stage.addEventListener("lostpointercapture", () => {
    pressed = null;
    guide.hidden = true;
  });
  stage.addEventListener("click", (event) => drawn && event.stopImmediatePropagation(), capture);
}
