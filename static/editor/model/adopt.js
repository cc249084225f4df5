// Taking events over from another version of the annotation: the model's, an inspector's or a colleague's.
import { addEvent, clearArguments, placeOrPark, removeEvent, retypeEvent, setTrigger } from "./edits.js";
import { sameNugget } from "./nuggets.js";
import { cleanArgument, findEvent, linkTo, mapArguments } from "./work.js";

/**
 * The event of the work that stands for `event`: the one with its id, or one that the person made on the same trigger.
 * @param {Work} work @param {SciEvent} event @param {SciEvent[]} source
 */
export const counterpart = (work, event, source) =>
  findEvent(work.events, event.id) ??
  work.events.find((own) =>
    own.event_type === event.event_type && sameNugget(own.trigger.offsets, event.trigger.offsets) && !findEvent(source, own.id));

/**
 * Copy an event under its own id, over any event with that id, and bring the sub-events that the work lacks.
 * @param {Schema} schema @param {Work} work @param {SciEvent} event @param {SciEvent[]} source @returns {Work}
 */
export function adoptEvent(schema, work, event, source) {
  const { id, event_type: type, trigger: { offsets } } = event;
  const bare = findEvent(work.events, id)
    ? retypeEvent(schema, setTrigger(clearArguments(work, id), id, offsets), id, type)
    : addEvent(work, id, type, offsets);
  return event.arguments.reduce((result, argument) => adoptArgument(schema, result, id, argument, source), bare);
}

/** @param {Schema} schema @param {Work} work @param {string} id @param {Argument} argument @param {SciEvent[]} source @returns {Work} */
export function adoptArgument(schema, work, id, argument, source) {
  if (!argument.event_id) return placeOrPark(schema, work, id, cleanArgument(argument));
  const child = findEvent(source, argument.event_id) ?? findEvent(work.events, argument.event_id);
  if (!child) return work;
  const own = counterpart(work, child, source);
  return placeOrPark(schema, own ? work : adoptEvent(schema, work, child, source), id, linkTo(argument.argument_type, own ?? child));
}

/** Remove a suggested or disputed event, and remember not to offer it again. @param {Work} work @param {string} id @returns {Work} */
export const rejectEvent = (work, id) => ({ ...removeEvent(work, id), rejected: [...new Set([...work.rejected, id])] });

/**
 * Suggestions that are neither taken nor rejected. A link goes with its rejected sub-event, and follows one that is taken.
 * @param {Work} work @param {SciEvent[]} suggestions
 */
export const pendingSuggestions = (work, suggestions) =>
  suggestions
    .filter((event) => !work.rejected.includes(event.id) && !counterpart(work, event, suggestions))
    .map((event) => mapArguments(event, (argument) => {
      const child = findEvent(suggestions, argument.event_id);
      if (child && work.rejected.includes(child.id)) return null;
      const own = child && counterpart(work, child, suggestions);
      return own ? { ...argument, ...linkTo(argument.argument_type, own) } : argument;
    }));

/** @param {Work} work @param {Choice} choice */
export const isSettled = (work, { id }) => work.rejected.includes(id) || !!findEvent(work.events, id);

/** Settle a choice with one version of it. @param {Schema} schema @param {Work} work @param {Choice[]} choices @param {Choice} choice @param {number} option */
export function takeOption(schema, work, choices, choice, option) {
  const { label, event } = choice.options[option];
  const version = choices.flatMap(({ options }) => options.find((other) => other.label === label)?.event ?? []);
  return event ? adoptEvent(schema, work, event, [...version, ...work.events]) : rejectEvent(work, choice.id);
}
