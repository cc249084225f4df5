// What there is to step through: problems, and the conflicts, comments and choices of a review.
import { memo } from "../memo.js";
import { isSettled } from "./adopt.js";
import { applyCorrection, correctedId, draftId } from "./corrections.js";
import { eventLabel } from "./labels.js";
import { findEvent } from "./work.js";

/** @param {SciEvent | null | undefined} event @param {string} label @returns {Ghost[]} */
const eventGhosts = (event, label) => (event ? [
  { offsets: event.trigger.offsets, label: `${label}: ${event.event_type}` },
  ...event.arguments.map(({ offsets, argument_type }) => ({ offsets, label: `${label}: ${argument_type}` })),
] : []);

/** One side of a conflict. @param {Conflict} conflict @param {"before" | "after"} side @param {SciEvent[]} events @param {string} label @returns {Ghost[]} */
function conflictGhosts(conflict, side, events, label) {
  const argument = conflict[`argument_${side}`];
  if (argument) return [{ offsets: argument.offsets, label: `${label}: ${argument.argument_type} ${argument.nugget_type ?? ""}` }];
  if (conflict.argument_before || conflict.argument_after) return [];
  return eventGhosts(findEvent(events, conflict[`event_${side}`]), label).slice(0, conflict.event_before && conflict.event_after ? 1 : undefined);
}

/** @param {ReviewItem["kind"]} kind @param {Conflict} conflict @param {string | null} event @param {Ghost[]} ghosts @returns {ReviewItem} */
const conflictItem = (kind, conflict, event, ghosts) => ({
  key: `${kind}:${conflict.key}`, kind, text: conflict.message, event, ghosts, conflict,
  role: (conflict.argument_after ?? conflict.argument_before)?.argument_type ?? null,
});

/** @param {string} owner @returns {(comment: PinnedComment, index: number) => ReviewItem} */
const commentItem = (owner) => (comment, index) => ({
  key: `${owner}:${index}`, kind: "comment", text: comment.text, event: comment.event, role: comment.role, comment,
  ghosts: comment.offsets.length ? [{ offsets: comment.offsets, label: "comment" }] : [],
});

/** @param {Abstract} document @param {Choice} choice @returns {ReviewItem} */
function choiceItem(document, choice) {
  const event = choice.options.find((option) => option.event)?.event;
  const marks = choice.options.flatMap((option, i) => eventGhosts(option.event, "").map((ghost) => ({ ...ghost, number: i + 1 })));
  // What several versions share is outlined once, under all their numbers.
  const ghosts = [...Map.groupBy(marks, ({ offsets, label }) => `${offsets}${label}`).values()]
    .map((same) => ({ offsets: same[0].offsets, label: same.map(({ number }) => number).join() + same[0].label }));
  return {
    key: `choice:${choice.id}`, kind: "choice", event: choice.id, role: null, choice, ghosts,
    text: event ? eventLabel(document, event) : "",
  };
}

const listItems = memo(
  /** @param {Assignment} assignment @param {Conflict[]} conflicts @param {PinnedComment[]} comments @returns {ReviewItem[]} */
  ({ document, choices, raised, changes, baseline, review }, conflicts, comments) => [
    ...raised.map(({ key, message, text }) =>
      /** @type {ReviewItem} */ ({ key: `dispute:${key}`, kind: "dispute", text: text ? `${message}. The annotator says: ${text}` : message, event: null, role: null, ghosts: [] })),
    ...(choices ?? []).map((choice) => choiceItem(document, choice)),
    ...conflicts.map((c) => conflictItem("conflict", c, c.event_after, conflictGhosts(c, "before", baseline ?? [], "was"))),
    ...(changes ?? []).map((c) => conflictItem("change", c, c.event_after, conflictGhosts(c, "after", baseline ?? [], "changed"))),
    ...(review?.conflicts ?? []).map((c) => {
      const known = /** @type {Review} */ (review);
      const right = conflictGhosts(c, "after", known.events, known.kind === "gold" ? "gold" : "corrected");
      return conflictItem("correction", c, correctedId(known, c), right.length ? right : conflictGhosts(c, "before", known.before, "extra"));
    }),
    ...(review?.comments.map(commentItem("received")).map((item) => ({ ...item, event: item.event && draftId(review, item.event) })) ?? []),
    ...comments.map(commentItem("own")),
  ]);

/** @param {State} state */
export const reviewItems = ({ assignment, check, work }) => listItems(assignment, check.conflicts, work.comments);

/** @param {State} state */
export const currentItem = (state) => reviewItems(state).find(({ key }) => key === state.item);

/** @param {State} state @param {ReviewItem} item @returns {"open" | "settled" | "applied" | "disputed" | "minor" | null} */
export function itemStatus({ schema, work, assignment: { review, actions } }, { kind, conflict, choice }) {
  if (choice) return isSettled(work, choice) ? "settled" : "open";
  if (kind === "conflict" && conflict) return work.minor.includes(conflict.key) ? "minor" : null;
  if (kind !== "correction" || !conflict || !review) return null;
  if (!actions.includes("save")) return conflict.minor ? "minor" : null;
  if (work.disputes.some(({ key }) => key === conflict.key)) return "disputed";
  return applyCorrection(schema, work, review, conflict) === work ? "applied" : "open";
}

/** How many items of a kind await a decision. @param {State} state @param {ReviewItem["kind"]} kind */
export const openItems = (state, kind) => reviewItems(state).filter((item) => item.kind === kind && itemStatus(state, item) === "open").length;

/** Whether the problems and conflicts are those of the events on screen. @param {State} state */
export const isChecked = ({ check, work }) => check.events === work.events;

/** The conflicts that count towards a return. @param {State} state */
export const countedConflicts = ({ check, work }) => check.conflicts.filter(({ key }) => !work.minor.includes(key)).length;

/** The server's findings, less those about events that have gone since it looked. @param {State} state */
export const problemsOf = ({ check, work }) => check.problems.filter(({ event }) => findEvent(work.events, event));

/** What submitting this inspection would do, once the server has counted. @param {State} state */
export const outcomeByRule = (state) => (!isChecked(state) ? "unknown" : countedConflicts(state) > state.assignment.return_threshold ? "returned" : "accepted");
