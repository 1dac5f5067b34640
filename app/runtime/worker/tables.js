// Keeps the store's tables in IndexedDB, a record each. A table's id is its hash and it never changes,
// so tabs that share the database cannot undo each other's work.

const DATABASE = "treestep-tables";
const TABLES = "tables";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Opened for each use, since the browser closes it when the user clears the site's data.
 * @template T @param {(database: IDBDatabase) => Promise<T> | T} use
 * @returns {Promise<T | undefined>} Nothing where storage is denied or full. */
async function withDatabase(use) {
  let database;
  try {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLES, { keyPath: "id" });
    database = await resultOf(request);
    return await use(database);
  } catch {
    return undefined;
  } finally {
    database?.close();
  }
}

export const canSave = async () => Boolean(await withDatabase(() => true));

/** @param {string} id @returns {Promise<TableRecord | undefined>} */
export const load = (id) =>
  withDatabase((database) => resultOf(database.transaction(TABLES).objectStore(TABLES).get(id)));

/** Resolves once they are on the disk, to whether they are. @param {TableRecord[]} records */
export const save = (records) =>
  withDatabase((database) => {
    const transaction = database.transaction(TABLES, "readwrite", { durability: "strict" });
    for (const record of records) transaction.objectStore(TABLES).put(record);
    return new Promise((resolve) => {
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => resolve(false);
    });
  });
