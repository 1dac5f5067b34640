// An ensemble's trees: the newest one large, over a strip of all so far. Any of them can be opened.

import { guard, html, keyed, nothing, render } from "lit-html";
import { count, plural } from "treestep/core/format";
import { newestTree } from "treestep/panels/trees/newest";
import { thumbnail } from "treestep/panels/trees/thumbnail";
import { findAll } from "treestep/ui/dom";
import { canOpen, ensembleOf, openMember, stageOf, treesAt } from "treestep/ui/members";
import { watchSize } from "treestep/ui/size";

/** The text under a thumbnail: the tree's weight, its class or its number of leaves. @param {Scene} scene @param {MemberSketch} sketch */
function caption({ classes, brief_classes: brief }, { error, say, label, leaves }) {
  if (error !== null) return `say ${say.toFixed(say < 10 ? 2 : 0)}`;
  if (label !== null && classes.length > 2) return brief[classes.indexOf(label)];
  return plural(leaves, "leaf", "leaves");
}

/** @param {Explorer} explorer @param {number} number @param {boolean} current */
function memberButton(explorer, number, current) {
  const { scene } = explorer.state;
  const sketch = ensembleOf(scene).members[number - 1];
  const held = canOpen(explorer, number);
  return html`<li><button type="button" aria-current=${current} ?disabled=${!held}
    title=${held ? `Step through tree ${count(number)}` : "This copy holds only the first trees step by step"}
    @click=${() => openMember(explorer, number)}>
    ${guard([sketch], () => thumbnail(scene, sketch))}
    <span class="visually-hidden">Open tree</span> <b>${count(number)}</b> <bdi class="clip">${caption(scene, sketch)}</bdi></button></li>`;
}

/** @type {Panel["mount"]} */
function mount(body, controls, explorer) {
  render(
    html`<div class="members"><div class="members-newest"></div><ol class="members-strip" aria-label="The trees so far"></ol></div>`,
    body,
  );
  const [whole, top, strip] = findAll(body, "div, ol");
  const watched = watchSize(top, () => draw(explorer.state));
  /** @type {SceneStep | null} */
  let listed = null;

  const showNewest = () => strip.scrollTo(whole.matches(".finished") ? 0 : strip.scrollWidth, 0);
  // It also fires when the tab is opened again, which loses the scroll position.
  new ResizeObserver(showNewest).observe(strip);

  /** @param {State} state @param {number} trees */
  function list({ scene, step }, trees) {
    const adding = step.kind === "member";
    whole.classList.toggle("finished", !adding);
    const items = Array.from({ length: trees }, (_, at) => {
      const current = adding && at + 1 === trees;
      return guard([scene, current], () => memberButton(explorer, at + 1, current));
    });
    render(items, strip);
    const open = html`<button type="button" class="quiet members-open" @click=${() => openMember(explorer, trees)}>Step through tree ${count(trees)}</button>`;
    const hint = html`<span class="clip">choose one to step through it</span>`;
    render(canOpen(explorer, adding ? trees : 1) ? (adding ? open : hint) : nothing, controls);
    queueMicrotask(showNewest);
  }

  /** @param {State} state */
  function draw(state) {
    const { scene, step, index } = state;
    if (!scene.ensemble) return;
    const [trees, stage] = [treesAt(scene, index), stageOf(state)];
    if (listed !== step) list(state, trees);
    listed = step;
    if (!stage || step.kind !== "member" || !watched.size.height) return;
    // Without a key, one tree's nodes would be animated to the next one's positions.
    const picture = () => keyed(stage, newestTree(scene, stage, watched.size, `Tree ${count(trees)}`));
    render(guard([stage, watched.size], picture), top);
  }

  return { draw };
}

/** @type {Panel} */
export default { id: "trees", title: "Trees", card: "tree", order: 10, subject: "ensemble", mount };
