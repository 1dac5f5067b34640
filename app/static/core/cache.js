// Keeping results, so that work is not done twice.

/** Compares by identity. @param {unknown[]} inputs @param {unknown[]} [before] */
export const sameInputs = (inputs, before = []) => inputs.every((input, at) => input === before[at]);

/** Caches a function's result for as long as its argument lives. @template {object} K @template V @param {(key: K) => V} compute */
export function memoize(compute) {
  /** @type {WeakMap<K, V>} */
  const results = new WeakMap();
  return (/** @type {K} */ key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return /** @type {V} */ (results.get(key));
  };
}

/** Use a Map as a least-recently-used cache: store a value as the newest, and drop the oldest beyond `most`. @template K, V @param {Map<K, V>} map @param {K} key @param {V} value @param {number} most */
export function keepLatest(map, key, value, most) {
  map.delete(key);
  map.set(key, value);
  const [oldest] = map.keys();
  if (map.size > most) map.delete(oldest);
  return value;
}
