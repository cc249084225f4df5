// The steps of inspection, of answering one, and of adjudication.
import { rejectEvent, takeOption } from "../model/adopt.js";
import { applyCorrection } from "../model/corrections.js";
import { Refusal } from "../model/edits.js";
import { currentItem, itemStatus, reviewItems } from "../model/review.js";
import { goToItem } from "./navigation.js";
import { NO_SELECTION, selectedWords } from "./selection.js";

/** @param {State} state */
function currentConflict(state) {
  const conflict = currentItem(state)?.conflict;
  if (!conflict) throw new Refusal("Go to a conflict first.");
  return conflict;
}

/** Take the new work, and go on to the next item that awaits a decision. @param {State} state @param {Work} work */
function decided(state, work) {
  const after = { ...state, work };
  const items = reviewItems(after);
  const at = items.findIndex(({ key }) => key === state.item);
  return { work, ...goToItem(after, [...items.slice(at + 1), ...items.slice(0, at)].find((item) => itemStatus(after, item) === "open") ?? items[at]) };
}

/** @param {Work} work @param {string} key */
const undisputed = (work, key) => work.disputes.filter((dispute) => dispute.key !== key);

/** @type {Record<string, Step>} */
export const reviewing = {
  /** Pinned to the selected words, or else to what is in focus. */
  comment(state, { text }) {
    const { work, focus, selection } = state;
    const comment = selection.length
      ? { text, event: null, role: null, offsets: selectedWords(state) }
      : { text, event: focus?.event ?? null, role: focus?.role ?? null, offsets: focus?.argument?.offsets ?? [] };
    return { ...NO_SELECTION, work: { ...work, comments: [...work.comments, comment] }, panel: "review" };
  },

  removeComment: ({ work }, { comment }) => ({ work: { ...work, comments: work.comments.filter((other) => other !== comment) }, item: null }),

  toggleMinor(state) {
    const { key } = currentConflict(state);
    const { minor } = state.work;
    return { work: { ...state.work, minor: minor.includes(key) ? minor.filter((other) => other !== key) : [...minor, key] } };
  },

  applyCorrection(state) {
    const { schema, work, assignment: { review } } = state;
    const conflict = currentConflict(state);
    return review ? decided(state, { ...applyCorrection(schema, work, review, conflict), disputes: undisputed(work, conflict.key) }) : {};
  },

  /** The dispute stands at once; a reason may follow. */
  dispute(state) {
    const { key } = currentConflict(state);
    const text = state.work.disputes.find((dispute) => dispute.key === key)?.text ?? "";
    return {
      work: { ...state.work, disputes: [...undisputed(state.work, key), { key, text }] },
      prompt: { title: "Disputed. Tell the directors why, if you like", text, optional: true, action: { type: "explainDispute", key } },
    };
  },

  explainDispute: (state, { key, text }) => decided(state, { ...state.work, disputes: [...undisputed(state.work, key), { key, text }] }),

  /** Without an `option`, no version of the event is kept. */
  choose(state, { option }) {
    const { schema, work, assignment } = state;
    const choice = currentItem(state)?.choice;
    if (!choice) return {};
    return decided(state, option === undefined ? rejectEvent(work, choice.id) : takeOption(schema, work, assignment.choices ?? [], choice, option));
  },
};
