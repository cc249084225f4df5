// Choosing words.
import { memo } from "../memo.js";
import { fragmentsOf, joined, sameNugget, tokensBetween } from "../model/nuggets.js";
import { focusedWords, marksOf, outline } from "../model/outline.js";

/** Letters and digits that label the targets of a jump, easiest first. */
const JUMP_LABELS = "fjdkslaghrueiwoqptyvncmxbz1234567890";

export const NO_SELECTION = { selection: [], addingFragment: false };

/** @param {State} state */
export const selectedWords = ({ selection }) => joined(selection.map(({ anchor, head }) => tokensBetween(anchor, head)));

/** The selected words, or else those in focus. @param {State} state */
export const wordsInHand = (state) => (state.selection.length ? selectedWords(state) : focusedWords(state));

const marksAt = memo((/** @type {Map<string, Row>} */ rows, /** @type {number} */ token) => {
  const covers = (/** @type {{offsets: Nugget}} */ { offsets }) => offsets.includes(token);
  return [...rows.values()].filter(({ event }) => covers(event.trigger) || event.arguments.some(covers)).flatMap(marksOf).filter(covers);
});

/** The triggers and arguments that cover the cursor's word, while words are selected. @param {State} state */
export const marksAtCursor = (state) => (state.selection.length ? marksAt(outline(state).rows, state.cursor ?? -1) : []);

/** @param {string} text */
const initial = (text) => [...text.normalize("NFKD").toLowerCase()][0];

const initialsOf = memo((/** @type {Abstract} */ { words }) => words.map(initial));

/** Words that start with the jump's letter, in pages that each have enough labels. @param {State} state */
function jumpPages({ jump, assignment, cursor }) {
  const initials = initialsOf(assignment.document);
  const tokens = [...initials.keys()].filter((token) => initials[token] === jump?.letter);
  tokens.sort((a, b) => Math.abs(a - (cursor ?? 0)) - Math.abs(b - (cursor ?? 0)));
  const size = JUMP_LABELS.length;
  return Array.from({ length: Math.ceil(tokens.length / size) }, (_, page) => tokens.slice(page * size, (page + 1) * size));
}

/** @param {State} state */
export function jumpTargets(state) {
  const pages = state.jump?.letter ? jumpPages(state) : [];
  const tokens = pages[(state.jump?.page ?? 0) % pages.length] ?? [];
  return { more: pages.length > 1, targets: tokens.map((token, i) => ({ token, label: JUMP_LABELS[i] })) };
}

/** @type {Record<string, Step>} */
export const selecting = {
  /** Select `token` alone, or `extend` the last fragment to it, or start a `fragment` there. */
  select({ selection, addingFragment, cursor }, { token, extend, fragment }) {
    const last = selection.at(-1);
    const done = { cursor: token, addingFragment: false, jump: null };
    if (fragment || addingFragment) return { ...done, selection: [...selection, { anchor: token, head: token }] };
    if (extend) return { ...done, selection: [...selection.slice(0, -1), { anchor: last?.anchor ?? cursor ?? token, head: token }] };
    return { ...done, selection: [{ anchor: token, head: token }] };
  },

  /** As `select`, but earlier fragments stay: keys may pass over many words on the way to the next fragment. */
  moveTo(state, { token, extend }) {
    if (extend || state.addingFragment) return selecting.select(state, { type: "select", token, extend });
    return { cursor: token, jump: null, selection: [...state.selection.slice(0, -1), { anchor: token, head: token }] };
  },

  selectWords: ({ cursor }, { offsets }) => ({
    selection: fragmentsOf(offsets).map((tokens) => ({ anchor: tokens[0], head: tokens[tokens.length - 1] })),
    addingFragment: false,
    cursor: offsets.includes(cursor) ? cursor : offsets.at(-1) ?? cursor,
  }),

  /** Select the words of the next nugget that covers the cursor. */
  reuse(state) {
    const words = selectedWords(state);
    const nuggets = [...new Map(marksAtCursor(state).map(({ offsets }) => [offsets.join(), offsets])).values()];
    const offsets = nuggets[(nuggets.findIndex((nugget) => sameNugget(nugget, words)) + 1) % nuggets.length];
    return offsets ? selecting.selectWords(state, { type: "selectWords", offsets }) : {};
  },

  dropFragment: ({ selection }) => ({ selection: selection.slice(0, -1), addingFragment: false, cursor: selection.at(-2)?.head ?? null }),

  /** `latin` is the same key on a US keyboard, for those whose own has another alphabet than the labels or the text. */
  jumpKey(state, { key, latin }) {
    const { jump, assignment } = state;
    if (!jump) return {};
    if (jump.letter && key === " ") return { jump: { ...jump, page: jump.page + 1 } };
    const asked = { ...jump, letter: jump.letter ?? (initialsOf(assignment.document).includes(initial(key)) ? initial(key) : latin) };
    const { targets } = jumpTargets({ ...state, jump: asked });
    if (!jump.letter && targets.length > 1) return { jump: asked };
    const target = jump.letter ? targets.find(({ label }) => label === latin) : targets[0];
    if (target) return selecting.moveTo(state, { type: "moveTo", token: target.token, extend: jump.extend });
    return { jump: null, message: { text: jump.letter ? `No word has the label “${key}”.` : `No word starts with “${key}”.`, refusal: true } };
  },
};
