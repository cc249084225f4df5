// Every change to events. Each function gives new work that is no less legal than the old, or throws a Refusal.
import { allows, fillerName, roleOf } from "./schema.js";
import { findEvent, linkTo, mapArguments, parkedOf, reaches, sameArgument } from "./work.js";

/** An edit that cannot be made, with the reason in the person's terms. */
export class Refusal extends Error {}

/** @param {Work} work @param {string} id */
export function eventIn(work, id) {
  const event = findEvent(work.events, id);
  if (!event) throw new Refusal("That event is no longer here.");
  return event;
}

/** @param {Work} work @param {string} id @param {Partial<SciEvent>} changes @returns {Work} */
const changed = (work, id, changes) => ({ ...work, events: work.events.map((event) => (event.id === id ? { ...event, ...changes } : event)) });

/** Why the event cannot take this argument, or null. @param {Schema} schema @param {Work} work @param {SciEvent} event @param {Argument} argument */
export function objection(schema, work, event, argument) {
  const { argument_type: role, nugget_type: filler, event_id: child } = argument;
  if (!allows(schema, event.event_type, role, filler)) {
    const fillers = roleOf(schema, event.event_type, role)?.fillers;
    if (!fillers) return `${event.event_type} has no role ${role}.`;
    return `${role} cannot hold this: ${fillerName(schema, filler)}. It takes ${fillers.join(", ") || "any type of the schema"}.`;
  }
  if (event.arguments.some((other) => sameArgument(other, argument))) return `${role} already holds that.`;
  if (child && reaches(work.events, child, event.id)) return "That link would make an event a sub-event of itself.";
  return null;
}

/** @param {Work} work @param {string} id @param {string} eventType @param {Nugget} offsets @returns {Work} */
export const addEvent = (work, id, eventType, offsets) => ({
  ...work,
  events: [...work.events, { id, event_type: eventType, trigger: { offsets }, arguments: [] }],
  rejected: work.rejected.filter((other) => other !== id),
});

/** Its sub-events stay; links to it go. @param {Work} work @param {string} id @returns {Work} */
export const removeEvent = (work, id) => ({
  ...work,
  events: work.events
    .filter((event) => event.id !== id)
    .map((event) => mapArguments(event, (argument) => (argument.event_id === id ? null : argument))),
  parked: work.parked.filter(({ event, argument }) => event !== id && argument.event_id !== id),
});

/** @param {Schema} schema @param {Work} work @param {string} id @param {Argument} argument */
export function addArgument(schema, work, id, argument) {
  const event = eventIn(work, id);
  const reason = objection(schema, work, event, argument);
  if (reason) throw new Refusal(reason);
  return changed(removeArgument(work, id, argument), id, { arguments: [...event.arguments, argument] });
}

/** Takes it from its role or from the parked list. @param {Work} work @param {string} id @param {Argument} argument @returns {Work} */
export function removeArgument(work, id, argument) {
  const all = eventIn(work, id).arguments;
  const index = all.findIndex((other) => sameArgument(other, argument));
  if (index >= 0) return changed(work, id, { arguments: all.toSpliced(index, 1) });
  return { ...work, parked: work.parked.filter((entry) => entry.event !== id || !sameArgument(entry.argument, argument)) };
}

/** Puts `after` in the place of `before`. @param {Schema} schema @param {Work} work @param {string} id @param {Argument} before @param {Argument} after */
export function replaceArgument(schema, work, id, before, after) {
  const all = eventIn(work, id).arguments;
  const index = all.findIndex((other) => sameArgument(other, before));
  const added = addArgument(schema, removeArgument(work, id, before), id, after);
  return index < 0 ? added : changed(added, id, { arguments: all.with(index, after) });
}

/** Adds the argument where that is legal and parks it where it is not. @param {Schema} schema @param {Work} work @param {string} id @param {Argument} argument @returns {Work} */
export function placeOrPark(schema, work, id, argument) {
  const event = eventIn(work, id);
  if (!objection(schema, work, event, argument)) return addArgument(schema, work, id, argument);
  if ([...event.arguments, ...parkedOf(work, id)].some((other) => sameArgument(other, argument))) return work;
  return { ...work, parked: [...work.parked, { event: id, argument }] };
}

/** @param {Work} work @param {string} id @param {Nugget} offsets */
export const setTrigger = (work, id, offsets) => refreshLinks(changed(work, id, { trigger: { offsets } }), id);

/**
 * Arguments of the event, and links to it, are parked if the new type rules them out and come back once it allows them.
 * @param {Schema} schema @param {Work} work @param {string} id @param {string} eventType
 */
export function retypeEvent(schema, work, id, eventType) {
  let result = refreshLinks(changed(work, id, { event_type: eventType }), id);
  const illegal = result.events.flatMap((event) => event.arguments
    .filter((argument) => !allows(schema, event.event_type, argument.argument_type, argument.nugget_type))
    .map((argument) => ({ event: event.id, argument })));
  for (const { event, argument } of [...illegal, ...result.parked]) {
    if (event === id || argument.event_id === id) result = placeOrPark(schema, removeArgument(result, event, argument), event, argument);
  }
  return result;
}

/** A link repeats its sub-event's trigger and type. @param {Work} work @param {string} id @returns {Work} */
function refreshLinks(work, id) {
  const child = eventIn(work, id);
  const fresh = (/** @type {Argument} */ argument) => (argument.event_id === id ? linkTo(argument.argument_type, child) : argument);
  return {
    ...work,
    events: work.events.map((event) => mapArguments(event, fresh)),
    parked: work.parked.map(({ event, argument }) => ({ event, argument: fresh(argument) })),
  };
}

/** @param {Work} work @param {string} id @returns {Work} */
export const clearArguments = (work, id) =>
  ({ ...changed(work, id, { arguments: [] }), parked: work.parked.filter(({ event }) => event !== id) });
