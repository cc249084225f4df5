import { sameItems } from "../memo.js";

/** @type {(a: Nugget, b: Nugget) => boolean} */
export const sameNugget = sameItems;

/** @param {Nugget} a @param {Nugget} b */
export const overlap = (a, b) => a.some((token) => b.includes(token));

/** Fragments joined in order. A token counts once, where it first occurs. @param {Nugget[]} fragments */
export const joined = (fragments) => [...new Set(fragments.flat())];

/** @param {number} a @param {number} b */
export const tokensBetween = (a, b) => Array.from({ length: Math.abs(a - b) + 1 }, (_, i) => Math.min(a, b) + i);

/** The runs of consecutive tokens, in the nugget's own order. @param {Nugget} nugget */
export function fragmentsOf(nugget) {
  /** @type {Nugget[]} */
  const fragments = [];
  nugget.forEach((token, i) => {
    if (token === nugget[i - 1] + 1) fragments[fragments.length - 1].push(token);
    else fragments.push([token]);
  });
  return fragments;
}

/** @param {Abstract} document @param {Nugget} nugget @param {string} [between] what joins the fragments */
export const phrase = ({ words, gaps }, nugget, between = " ") =>
  fragmentsOf(nugget)
    .map((fragment) => fragment.map((token, i) => (i && gaps[token] ? " " : "") + words[token]).join(""))
    .join(between);

/** @param {Abstract} document @param {Nugget} nugget */
export const quoted = (document, nugget) => `“${phrase(document, nugget, " … ")}”`;

/**
 * The nugget with one more or one fewer token at an edge, or null if there is no room.
 * @param {Nugget} nugget @param {"start" | "end"} edge @param {boolean} grow @param {number} tokenCount
 */
export function resized(nugget, edge, grow, tokenCount) {
  if (!grow) return nugget.length < 2 ? null : edge === "start" ? nugget.slice(1) : nugget.slice(0, -1);
  const token = edge === "start" ? nugget[0] - 1 : nugget[nugget.length - 1] + 1;
  if (token < 0 || token >= tokenCount || nugget.includes(token)) return null;
  return edge === "start" ? [token, ...nugget] : [...nugget, token];
}
