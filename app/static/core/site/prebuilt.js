// The replies that were built ahead. app/site/replies.py describes their files.

import { keepLatest } from "treestep/core/cache";
import { config } from "treestep/core/config";
import { site, unpackAsset } from "treestep/core/site/assets";

const PARTS_KEPT = 24;
const ABOUT_THE_TREE = ["table", "test_table", "member"];

/** @type {Map<string, Promise<string[]>>} */
const parts = new Map();

/** @param {string | string[][]} query */
function inOrder(query) {
  const params = new URLSearchParams(query);
  params.sort();
  return params.toString();
}

/** @param {string[]} param */
const namesTree = ([name]) =>
  ABOUT_THE_TREE.includes(name) || Object.values(config.options).some((each) => Object.hasOwn(each, name));

/** @param {string} path */
function linesOf(path) {
  const lines = parts.get(path) ?? unpackAsset(path).then((text) => text.split("\n"));
  lines.catch(() => parts.delete(path));
  return keepLatest(parts, path, lines, PARTS_KEPT);
}

/** The JSON of a GET's reply, if it was built ahead. @param {string} route @param {URLSearchParams} query */
export async function prebuiltReply(route, query) {
  const tree = inOrder([...query].filter(namesTree));
  const folder = Object.entries(site.replies).find(([built]) => inOrder(built) === tree)?.[1];
  if (!folder) return undefined;
  const own = inOrder([...query].filter((param) => !namesTree(param)));
  const key = own ? `${route}?${own}` : route;
  const [index] = await linesOf(`${folder}0.bin`);
  const part = JSON.parse(index)[key];
  if (part === undefined) return undefined;
  const lines = await linesOf(`${folder}${part}.bin`);
  return lines.find((line) => line.startsWith(`${key}\t`))?.slice(key.length + 1);
}
