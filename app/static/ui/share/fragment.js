// What a link says about its tables after the `#`. These parts follow any talk, each after a semicolon:
// `linked1=TEXT` is a packed table, and `file=ID:NAME` is one that has to come as a file.

const PACKED = /^(linked\d+)=(.*)$/s;
const FILE = /^file=([0-9a-f]{32}):(.*)$/s;
/** A table as a query names it. No value can look like this, since its `=` would be escaped. */
const NAMED = /(?<=^|[?&;=])((?:test_)?table)=(\w+)/g;

/** @param {Pick<Packing, "tables" | "files">} packing */
export const tableParts = ({ tables, files }) => [
  ...files.map(
    ({ id, name }) => `file=${id}:${new URLSearchParams({ name }).toString().slice("name=".length)}`,
  ),
  ...Object.entries(tables).map(([name, text]) => `${name}=${text}`),
];

/** @param {string} address @param {string[]} parts */
export const withParts = (address, parts) =>
  parts.length ? `${address}${address.includes("#") ? ";" : "#"}${parts.join(";")}` : address;

/** The address without these parts, and what they hold. @param {URL} url */
export function splitAddress(url) {
  const parts = url.hash.slice(1).split(";");
  /** @param {RegExp} pattern */
  const matching = (pattern) =>
    new Map(
      parts
        .flatMap((part) => (pattern.test(part) ? [part.match(pattern) ?? []] : []))
        .map(([, key, text]) => [key, text]),
    );
  const bare = new URL(url);
  bare.hash = parts.filter((part) => !PACKED.test(part) && !FILE.test(part)).join(";");
  const packed = matching(PACKED);
  // A table that is named but not there was cut off, and Python says so.
  for (const [, , name] of `${bare.search}${bare.hash}`.matchAll(NAMED)) {
    if (PACKED.test(`${name}=`) && !packed.has(name)) packed.set(name, "");
  }
  const files = [...matching(FILE)].map(([id, name]) => ({
    id,
    name: new URLSearchParams(`name=${name}`).get("name") ?? "",
  }));
  return { bare, packed, files };
}

/** @param {URL} url @param {Map<string, string>} ids Each table's id here, by its name in the address. */
export function withIds(url, ids) {
  /** @param {string} text */
  const renamed = (text) => text.replace(NAMED, (_, key, name) => `${key}=${ids.get(name) ?? name}`);
  return Object.assign(new URL(url), { search: renamed(url.search), hash: renamed(url.hash) });
}
