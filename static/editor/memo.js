/** @param {unknown[]} a @param {unknown[] | undefined} b */
export const sameItems = (a, b) => a.length === b?.length && a.every((item, i) => item === b[i]);

/**
 * Remember the last result for as long as the arguments stay the same objects.
 * @template {unknown[]} A
 * @template R
 * @param {(...args: A) => R} compute
 * @returns {(...args: A) => R}
 */
export function memo(compute) {
  /** @type {{args: A, result: R} | undefined} */
  let last;
  return (...args) => {
    if (!last || !sameItems(args, last.args)) last = { args, result: compute(...args) };
    return last.result;
  };
}
