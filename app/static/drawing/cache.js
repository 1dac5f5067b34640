// Skipping work whose inputs are the same as last time.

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
