// The feature space's controls in the title bar: a menu for each axis, and the button for editing points.

import { html, nothing, render } from "lit-html";
import { axesAreFixed, insideView, UNFIXED } from "treestep/panels/space/scope";
import { div } from "treestep/ui/dom";
import { growOnAll, leaveOut } from "treestep/ui/ignore-columns";
import { createMenu } from "treestep/ui/menu";

/**
 * @param {HTMLElement} host
 * @param {Explorer} explorer
 * @param {import("treestep/panels/space/editing").Editor} editor
 */
export function createControls(host, explorer, editor) {
  const bar = host.appendChild(div("space-controls"));
  const menus = /** @type {const} */ (["x", "y"]).map((side) => {
    return { side, menu: createMenu(bar, { name: `Column on the ${side} axis`, quiet: true }) };
  });
  const rest = bar.appendChild(document.createElement("span"));
  /** @param {Projection} projection */
  return (projection) => {
    for (const { side, menu } of menus) {
      menu.button.hidden = projection.scene.features.length < 2;
      const { name } = projection[side];
      const label = html`<i>${side}</i> <span class="space-axis-name">${name === side ? "axis" : name}</span>`;
      menu.draw(label, html`${actions(projection, explorer)}${columns(projection, side, explorer)}`);
    }
    const edit = html`<button class="quiet" aria-pressed=${editor.on} aria-label="Edit points"
      title="Add, move, relabel and erase points" @click=${() => editor.toggle(projection)}>Edit</button>`;
    render(explorer.source.live && !projection.scene.member ? edit : nothing, rest);
  };
}

/**
 * @param {Projection} projection
 * @param {"x" | "y"} side
 * @param {Explorer} explorer
 */
function columns(projection, side, explorer) {
  const other = side === "x" ? "y" : "x";
  /** Taking the other axis's column swaps the two. @param {string} name */
  const choose = (name) => {
    const kept = name === projection[other].name ? projection[side] : projection[other];
    const { state, act } = explorer;
    const inside =
      projection.top === state.treeAtStep.root ? { inside: "" } : insideView(state, projection.top);
    act.changeView({ [side]: name, [other]: kept.name, follow: "", ...inside });
  };
  return projection.scene.features.map(
    ({ name }, column) =>
      html`<button class="menu-item" aria-current=${column === projection[side].column} @click=${() => choose(name)}>${name}</button>`,
  );
}

/**
 * @param {Projection} projection
 * @param {Explorer} explorer
 */
function actions(projection, explorer) {
  const { state, source, act } = explorer;
  const ignored = state.link.settings.ignore ?? [];
  const others = otherColumns(projection);
  const following = Boolean(state.link.view.follow);
  const items = [];
  if (others.length && !state.scene.ensemble) {
    const free = !following && !axesAreFixed(state);
    const fixed = { x: projection.x.name, y: projection.y.name };
    const followNode = () => act.changeView({ ...(free ? fixed : UNFIXED), inside: "" });
    const follow = () => act.changeView({ follow: following ? "" : "1", inside: "" });
    items.push(
      item("Follow the node", "The plot goes inside a node that other columns divide.", followNode, free),
      item("Follow the split", "The axes change to show each cut.", follow, following),
    );
  }
  if (others.length && source.live) {
    const grow = () => growOnAxes(projection, explorer);
    items.push(item("Grow on these two only", "Then the picture shows all that is predicted.", grow));
  }
  if (!others.length && ignored.length && source.live) {
    const restore = () => growOnAll(explorer);
    items.push(item("Grow on every column", "Bring back those that are left out.", restore));
  }
  return items.length ? html`${items}<hr />` : nothing;
}

/**
 * @param {string} title
 * @param {string} help
 * @param {() => unknown} choose
 * @param {boolean} [pressed]
 */
function item(title, help, choose, pressed) {
  return html`<button class="menu-item" aria-pressed=${pressed ?? nothing} @click=${choose}>${title}<small>${help}</small></button>`;
}

/** @param {Projection} projection */
function otherColumns({ scene, x, y }) {
  return scene.features.map(({ name }) => name).filter((name) => name !== x.name && name !== y.name);
}

/** Leave out every column that is not on an axis. @param {Projection} projection @param {Explorer} explorer */
export function growOnAxes(projection, explorer) {
  explorer.act.changeView({ x: projection.x.name, y: projection.y.name, follow: "", inside: "", zoom: "" });
  leaveOut(explorer, otherColumns(projection));
}
