// An edit makes a new table, and the explorer moves to it. Undo moves back to the one before.

import { samePlace } from "treestep/places";
import { Refusal } from "treestep/request";
import { sendEdits, sifted } from "treestep/table/api";
import { parentOf, rememberParent, rememberTable } from "treestep/table/memory";

/** @typedef {Actions["say"]} Tell */

/** Each explorer's edits run one after another. @type {WeakMap<Explorer, Promise<unknown>>} */
const queues = new WeakMap();
/** Goes up whenever rows may have moved, so that a waiting edit never lands on the wrong one. @type {WeakMap<Explorer, number>} */
const numberings = new WeakMap();

/** @param {Explorer} explorer */
const renumber = (explorer) => numberings.set(explorer, (numberings.get(explorer) ?? 0) + 1);

/** @param {Explorer} explorer @param {() => Promise<boolean>} work */
function inTurn(explorer, work) {
  const done = (queues.get(explorer) ?? Promise.resolve()).then(work, work);
  queues.set(explorer, done);
  return done;
}

/** Open another version of the table at the same place, with the same settings and view. @param {Explorer} explorer @param {string} table */
async function moveTo(explorer, table) {
  const before = explorer.state;
  const opened = await explorer.act.open(
    { ...before.link, table },
    { step: (scene) => samePlace(before, scene) },
  );
  const { scene, link } = explorer.state;
  if (opened && parentOf(table)) {
    rememberTable({
      table,
      name: scene.table.name,
      rows: scene.table.rows,
      settings: sifted(link.settings, true),
    });
  }
  return opened;
}

/**
 * Make the edits, regrow, and say which decision first changed. Gives whether the table changed.
 * @param {Explorer} explorer @param {TableEdit[]} edits @param {Tell} [tell]
 */
export function applyEdit(explorer, edits, tell = explorer.act.say) {
  const numbering = numberings.get(explorer);
  return inTurn(explorer, async () => {
    if (numberings.get(explorer) !== numbering && edits.some(({ op }) => op !== "add")) return false;
    const { link } = explorer.state;
    const made = await explorer.act.attempt((watch) =>
      sendEdits(link, edits, watch).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        tell(`Not changed. ${error.message}`, "error");
        return undefined;
      }),
    );
    if (!made || explorer.state.link.table !== link.table) return false;
    rememberParent(made.id, link.table);
    if (!(await moveTo(explorer, made.id))) return false;
    if (edits.some(({ op }) => op === "delete")) renumber(explorer);
    /** @type {{ text: string } | undefined} */
    const change = await explorer.act.attempt((watch) =>
      explorer.source.get(explorer.state.link, "change", {}, watch),
    );
    if (change) tell([change.text, ...made.notes].join(" "));
    return true;
  });
}

/** @param {Explorer} explorer */
export const canUndo = (explorer) => parentOf(explorer.state.link.table) !== undefined;

/** @param {Explorer} explorer @param {Tell} [tell] */
export function undo(explorer, tell = explorer.act.say) {
  return inTurn(explorer, async () => {
    const parent = parentOf(explorer.state.link.table);
    if (!parent || !(await moveTo(explorer, parent))) return false;
    renumber(explorer);
    tell("The last edit was undone.");
    return true;
  });
}
