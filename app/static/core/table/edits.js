// An edit makes a new table, and the explorer moves to it. Undo moves back to the one that it was made from.

import { memoize } from "treestep/core/cache";
import { repairedLink } from "treestep/core/link";
import { ApiError } from "treestep/core/request";
import { inMenuWords } from "treestep/core/settings/error-text";
import { rememberTable } from "treestep/core/storage";
import { readingSettings, sendEdits } from "treestep/core/table/api";
import { renamedLink } from "treestep/core/table/corrections";
import { matchingStep } from "treestep/core/timeline";

/** @typedef {Actions["say"]} Tell */
/** @import { NewNames } from "treestep/core/table/corrections" */

/**
 * Each explorer's edits run one after another, in `queue`. `numbering` goes up whenever rows may have moved, so that a
 * waiting edit never lands on the wrong one. `undone` is the way back for Redo, latest last.
 * @type {(explorer: Explorer) => { queue: Promise<unknown>, numbering: number, undone: { from: string, to: string, names: NewNames }[] }}
 */
const sessionOf = memoize(() => ({ queue: Promise.resolve(), numbering: 0, undone: [] }));

/** @param {Explorer} explorer @param {() => Promise<boolean>} work */
function enqueue(explorer, work) {
  const session = sessionOf(explorer);
  const done = session.queue.then(work, work);
  session.queue = done;
  return done;
}

/**
 * The link, less any setting that its table refuses, such as a choice by hand at a node that is gone.
 * @param {Source} source @param {Link} link @param {Watch} watch
 * @returns {Promise<{ link: Link, parent: Parent, dropped: string }>}
 */
async function acceptedLink(source, link, watch, dropped = "") {
  try {
    const [parent] = await Promise.all(["parent", "scene"].map((name) => source.get(link, name, {}, watch)));
    return { link, parent, dropped };
  } catch (error) {
    const next = error instanceof ApiError && repairedLink(link, error);
    if (!next) throw error;
    const note = dropped || ` A setting was dropped. ${inMenuWords(error.message)}`;
    return acceptedLink(source, next, watch, note);
  }
}

/**
 * Open another version of the table at the same place, with the same settings and view.
 * Gives what there is to say about the settings, or null if it did not open.
 * @param {Explorer} explorer @param {string} table @param {NewNames} names
 */
async function moveTo(explorer, table, names) {
  const { source, act, state: before } = explorer;
  const wanted = { ...renamedLink(before.link, names), table };
  const found = await act.attempt((watch) => acceptedLink(source, wanted, watch));
  if (!found || explorer.state.link.table !== before.link.table) return null;
  if (!(await act.open(found.link, { step: (scene) => matchingStep(before, scene) }))) return null;
  const { name, rows } = explorer.state.scene.table;
  if (found.parent.table) {
    // The list holds one edited version of a table, beside the table itself.
    const replaced = name === before.scene.table.name ? before.link.table : undefined;
    rememberTable({ table, name, rows, settings: readingSettings(found.link.settings) }, replaced);
  }
  return found.dropped;
}

/**
 * Make the edits, regrow, and say which decision first changed. Gives whether the table changed.
 * @param {Explorer} explorer @param {TableEdit[]} edits @param {Tell} [tell]
 */
export function applyEdit(explorer, edits, tell = explorer.act.say) {
  const session = sessionOf(explorer);
  const { numbering } = session;
  return enqueue(explorer, async () => {
    if (session.numbering !== numbering && edits.some(({ op }) => op !== "add")) return false;
    const { link } = explorer.state;
    const made = await explorer.act.attempt((watch) =>
      sendEdits(link, edits, watch).catch((error) => {
        if (!(error instanceof ApiError)) throw error;
        tell(`Not changed. ${error.message}`, "error");
        return undefined;
      }),
    );
    if (!made || explorer.state.link.table !== link.table) return false;
    const dropped = await moveTo(explorer, made.id, made.renamed);
    if (dropped === null) return false;
    session.undone = [];
    if (edits.some(({ op }) => op === "delete")) session.numbering++;
    if (edits.every(({ op }) => op === "rename")) {
      tell(`Renamed.${dropped}`);
      return true;
    }
    /** @type {{ text: string } | undefined} */
    const change = await explorer.act.attempt((watch) =>
      explorer.source.get(explorer.state.link, "change", {}, watch),
    );
    if (change) tell([change.text, ...made.notes].join(" ") + dropped);
    return true;
  });
}

/** The store knows what each table was made from, so Undo works in any browser. @param {Explorer} explorer */
export const canUndo = (explorer) => explorer.source.live && Boolean(explorer.need("parent")?.table);

/** @param {Explorer} explorer @param {Tell} [tell] */
export function undo(explorer, tell = explorer.act.say) {
  return enqueue(explorer, async () => {
    const { link } = explorer.state;
    /** @type {Parent | undefined} */
    const parent = await explorer.act.attempt((watch) => explorer.source.get(link, "parent", {}, watch));
    if (!parent?.table) return false;
    const dropped = await moveTo(explorer, parent.table, parent.names);
    if (dropped === null) return false;
    const session = sessionOf(explorer);
    const names = Object.entries(parent.names).flatMap(([now, former]) => (former ? [[former, now]] : []));
    session.undone.push({ from: parent.table, to: link.table, names: Object.fromEntries(names) });
    session.numbering++;
    tell(`The last edit was undone.${dropped}`);
    return true;
  });
}

/** @param {Explorer} explorer @param {Tell} [tell] */
export function redo(explorer, tell = explorer.act.say) {
  return enqueue(explorer, async () => {
    const session = sessionOf(explorer);
    const last = session.undone.at(-1);
    if (last?.from !== explorer.state.link.table) return false;
    const dropped = await moveTo(explorer, last.to, last.names);
    if (dropped === null) return false;
    session.undone.pop();
    session.numbering++;
    tell(`The edit was made again.${dropped}`);
    return true;
  });
}
