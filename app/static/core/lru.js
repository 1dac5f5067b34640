// A Map as a least-recently-used cache.

/** Store a value as the newest, and drop the oldest beyond `most`. @template K, V @param {Map<K, V>} map @param {K} key @param {V} value @param {number} most */
export function keepLatest(map, key, value, most) {
  map.delete(key);
  map.set(key, value);
  const [oldest] = map.keys();
  if (map.size > most) map.delete(oldest);
  return value;
}
