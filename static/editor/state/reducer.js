// The editor's whole state, and the one pure function that changes it.
import { Refusal } from "../model/edits.js";
import { firstSuggestion, outline } from "../model/outline.js";
import { itemStatus, reviewItems } from "../model/review.js";
import { cleanWork, sameWork } from "../model/work.js";
import { labelling } from "./labelling.js";
import { goTo, goToItem, navigating } from "./navigation.js";
import { reviewing } from "./reviewing.js";
import { NO_SELECTION, selecting } from "./selection.js";

/** @param {State} state */
export const canEdit = ({ assignment }) => assignment.actions.includes("save");

/** @param {Schema} schema @param {Assignment} assignment @param {string} idPrefix @returns {State} */
export function initialState(schema, assignment, idPrefix) {
  /** @type {State} */
  const state = {
    schema, assignment, idPrefix, minted: 0,
    work: cleanWork(assignment), focus: null, past: [], future: [],
    ...NO_SELECTION, cursor: null, jump: null, picker: null, prompt: null, unsent: null, item: null, message: null,
    panel: assignment.task !== "annotate" || assignment.review ? "review" : null,
    save: { status: "saved", detail: "" }, busy: false, check: { events: null, problems: [], conflicts: [] },
    completions: {}, examples: null, guidelines: null, fullGuidelines: false,
    rival: null, keySheet: false, previous: null, invited: false, lesson: null,
  };
  const undecided = reviewItems(state).find((item) => itemStatus(state, item) === "open");
  if (undecided) return { ...state, ...goToItem(state, undecided) };
  const suggestion = canEdit(state) && firstSuggestion(state, [...outline(state).rows.keys()]);
  return suggestion ? { ...state, ...goTo(state, { event: suggestion }) } : state;
}

/** Undo goes back to the place of the edit too, so that the next key acts on what was undone. @param {State} state @returns {Snapshot} */
const snapshot = ({ work, focus, item, cursor }) => ({ work, focus, item, cursor });

/** @type {Record<string, Step>} */
const history = {
  undo: (state) => (state.past.length ? { ...NO_SELECTION, ...state.past.at(-1), past: state.past.slice(0, -1), future: [...state.future, snapshot(state)] } : {}),
  redo: (state) => (state.future.length ? { ...NO_SELECTION, ...state.future.at(-1), future: state.future.slice(0, -1), past: [...state.past, snapshot(state)] } : {}),

  /** Go on with `keep`. The version not kept stays one undo away. */
  resolveClash: (state, { keep, other }) =>
    ({ work: keep, focus: null, past: [...state.past, { ...snapshot(state), work: other, focus: null }], future: [], rival: null }),
};

/** @type {Record<string, Step>} */
const edits = { ...labelling, ...reviewing, restore: (_, { work }) => ({ work, focus: null }) };
const moves = { ...selecting, ...navigating };

/** @param {State} state @param {Action} action @returns {Partial<State>} */
function change(state, action) {
  if (action.type in moves) return moves[action.type](state, action);
  if (!canEdit(state)) throw new Refusal("This work is read-only.");
  if (action.type in history) return history[action.type](state, action);
  const { work, ...changes } = edits[action.type](state, action);
  if (!work || sameWork(work, state.work)) return changes;
  return { ...changes, work, past: [...state.past, snapshot(state)], future: [] };
}

/**
 * `set` stores news from outside and leaves all else alone; any other action is the person's, and ends what was being asked.
 * @param {State} state @param {Action} action @returns {State}
 */
export function reduce(state, action) {
  if (action.type === "set") return { ...state, ...action.changes };
  const unsent = action.asked || (state.prompt && action.type === "back") ? null : state.prompt ?? state.unsent;
  const answered = { ...state, picker: null, prompt: null, unsent, jump: null, message: null };
  if (action.type === "show") return { ...answered, ...action.changes };
  try {
    return { ...answered, ...change(state, action) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...answered, message: { text: error.message, refusal: true } };
  }
}
