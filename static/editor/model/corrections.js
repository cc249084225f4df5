// Applying one of an inspector's corrections to the annotator's draft.
import { memo } from "../memo.js";
import { adoptArgument, adoptEvent, counterpart } from "./adopt.js";
import { removeArgument, removeEvent, retypeEvent, setTrigger } from "./edits.js";
import { sameNugget } from "./nuggets.js";
import { findEvent, parkedOf, sameArgument } from "./work.js";

/** The corrected version under the submission's ids. Conflicts pair events by content, so ids alone may mislead. */
const aligned = memo((/** @type {Review} */ { before, events, conflicts }) => {
  /** @param {string} id */
  const ownId = (id) => {
    const paired = conflicts.find(({ event_after }) => event_after === id);
    if (paired) return paired.event_before ?? `${id}+${before.length}`;
    const event = findEvent(events, id);
    const twins = before.filter((own) => own.event_type === event?.event_type && sameNugget(own.trigger.offsets, event.trigger.offsets));
    return (findEvent(twins, id) ?? twins[0])?.id ?? id;
  };
  /** @param {Argument} argument @returns {Argument} */
  const ownArgument = (argument) => (argument.event_id ? { ...argument, event_id: ownId(argument.event_id) } : argument);
  return { ownId, ownArgument, source: events.map((event) => ({ ...event, id: ownId(event.id), arguments: event.arguments.map(ownArgument) })) };
});

/** The draft's id for an event of the corrected version. @param {Review} review @param {string} id */
export const draftId = (review, id) => aligned(review).ownId(id);

/** The id under which a correction's event stands, or will stand, in the draft. @param {Review} review @param {Conflict} conflict */
export const correctedId = (review, { event_before, event_after }) => event_before ?? draftId(review, event_after ?? "");

/**
 * Gives the very same `work` where nothing is left to apply.
 * @param {Schema} schema @param {Work} work @param {Review} review @param {Conflict} conflict @returns {Work}
 */
export function applyCorrection(schema, work, review, conflict) {
  const { ownArgument, source } = aligned(review);
  const id = correctedId(review, conflict);
  const own = findEvent(work.events, id);
  const right = findEvent(source, id);
  if (conflict.kind === "extra_event") return own ? removeEvent(work, id) : work;
  if (!right) return work;
  if (conflict.kind === "missing_event") return counterpart(work, right, [...source, ...review.before]) ? work : adoptEvent(schema, work, right, source);
  if (!own) return work;
  if (conflict.kind === "trigger_span") return sameNugget(own.trigger.offsets, right.trigger.offsets) ? work : setTrigger(work, id, right.trigger.offsets);
  if (conflict.kind === "event_type") return own.event_type === right.event_type ? work : retypeEvent(schema, work, id, right.event_type);

  const held = [...own.arguments, ...parkedOf(work, id)];
  /** @param {Argument} argument */
  const holds = (argument) => held.some((other) => sameArgument(other, argument) && (other.event_id || other.nugget_type === (argument.nugget_type ?? undefined)));
  const wrong = conflict.argument_before;
  const wanted = conflict.argument_after && ownArgument(conflict.argument_after);
  const cleared = wrong && holds(wrong) ? removeArgument(work, id, wrong) : work;
  return wanted && !holds(wanted) ? adoptArgument(schema, cleared, id, wanted, source) : cleared;
}
