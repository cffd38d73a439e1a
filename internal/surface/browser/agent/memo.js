// This module imports nothing, so that others can use it while they load.

// A document is read in one go, so what was worked out holds until the page may have changed. See reading in still.js.
/** @type {Map<unknown, unknown>[]} */
const memos = [];
/** @type {() => void} */
export const forget = () => { for (const known of memos) if (known.size) known.clear(); };
/**
 * @template V, [K=void]
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export const memo = (compute) => {
  /** @type {Map<K, V>} */
  const known = new Map();
  memos.push(known);
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) known.set(key, value = compute(key));
    return /** @type {V} */ (value);
  };
};

/** @type {<A, B, V>(compute: (a: A, b: B) => V) => (a: A, b: B) => V} */
export function memoPair(compute) {
  const tableOf = memo((/** @type {unknown} */ _) => new Map());
  return (a, b) => {
    const known = tableOf(a);
    if (!known.has(b)) known.set(b, compute(a, b));
    return known.get(b);
  };
}
