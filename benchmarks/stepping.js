// Runs inside the explorer's page. Each function gives a list of times in milliseconds.

const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));
const nextFrame = () => new Promise(requestAnimationFrame);
/** Called within a frame, it ends once that frame is laid out and painted. */
const painted = () => scheduler.postTask(() => {}, { priority: "user-blocking" });

/** From `act`, at the start of a frame, until the frame that shows its whole result is painted. */
async function timed(act, done = () => document.body.dataset.step) {
  await nextFrame();
  const start = performance.now();
  act();
  await painted();
  while (!done()) await nextFrame().then(painted);
  return performance.now() - start;
}

async function series(acts, gap, done) {
  const times = [];
  for (const act of acts) {
    await pause(gap);
    times.push(await timed(act, done));
  }
  return times;
}

const key = (key, repeat) => () =>
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, repeat, bubbles: true }));
const scrubber = () => document.querySelector(".scrubber input");

const jump = (step) => () => {
  scrubber().value = step;
  scrubber().dispatchEvent(new Event("input", { bubbles: true }));
};

export function steps(most, gap) {
  const count = Math.min(most, scrubber().max - scrubber().value);
  return series(
    ["ArrowRight", "ArrowLeft"].flatMap((name) => Array(count).fill(key(name))),
    gap,
  );
}

/** The right arrow held down, and then the left. It repeats every `interval`, however long a step took. */
export async function heldSteps(most, interval) {
  const count = Math.min(most, scrubber().max - scrubber().value);
  const times = [];
  for (const name of ["ArrowRight", "ArrowLeft"]) {
    for (let at = 0; at < count; at++) {
      const due = pause(interval);
      times.push(await timed(key(name, at > 0)));
      await due;
    }
    document.body.dispatchEvent(new KeyboardEvent("keyup", { key: name, bubbles: true }));
    await pause(10 * interval);
  }
  return times;
}

/** To steps all over the trace. A first, untimed round brings their data. */
export async function jumps(count, gap) {
  const golden = (at) => 1 + Math.floor(((at * 0.618034) % 1) * scrubber().max);
  const acts = Array.from({ length: count }, (_, at) => jump(golden(at + 1)));
  await series(acts, 0);
  return series(acts, gap);
}

/** The pointer must be down on the curve. */
export function drags(count, gap) {
  const curve = document.querySelector("[data-panel=curve] [role=slider]");
  const { left, top, width, height } = curve.getBoundingClientRect();
  const move = (at) => () => {
    const place = { clientX: left + width * (0.15 + (0.7 * at) / count), clientY: top + height / 2 };
    curve.dispatchEvent(
      new PointerEvent("pointermove", { ...place, pointerId: 1, buttons: 1, bubbles: true }),
    );
  };
  return series(
    Array.from({ length: count }, (_, at) => move(at)),
    gap,
  );
}

/** A fresh plot of the explorer's own scatter, on an otherwise empty page. */
export async function newPlots(count, gap) {
  const { data: traces, layout } = document.querySelector(".space-chart");
  const data = traces.filter(({ uid }) => uid !== "specimens");
  // The explorer paints this many points itself, and has Plotly leave them out.
  data[0].visible = true;
  const times = [];
  for (let turn = 0; turn < count; turn++) {
    const host = document.createElement("div");
    const figure = structuredClone({ data, layout });
    let drawn = false;
    document.body.replaceChildren(host);
    const plot = () => Plotly.newPlot(host, figure).then(() => (drawn = true));
    times.push(...(await series([plot], gap, () => drawn)));
    Plotly.purge(host);
  }
  return times;
}
