// Reading the work: its clean form, and look-ups in it.
import { sameNugget } from "./nuggets.js";
import { eventFiller, typeOf } from "./schema.js";

/** @param {Argument} argument @returns {Argument} */
export const cleanArgument = ({ argument_type, offsets, nugget_type, event_id }) =>
  ({ argument_type, offsets, ...(nugget_type && { nugget_type }), ...(event_id && { event_id }) });

/** @param {SciEvent} event @returns {SciEvent} */
const cleanEvent = ({ id, event_type, trigger, arguments: all }) =>
  ({ id, event_type, trigger: { offsets: trigger.offsets }, arguments: all.map(cleanArgument) });

/** The work alone, without the words that the server adds, and with keys in a fixed order. @param {Work} work @returns {Work} */
export const cleanWork = ({ events, parked, rejected, completed, comments, minor, disputes }) => ({
  events: events.map(cleanEvent),
  parked: parked.map(({ event, argument }) => ({ event, argument: cleanArgument(argument) })),
  rejected,
  completed,
  comments: comments.map(({ text, event, role, offsets }) => ({ text, event: event ?? null, role: role ?? null, offsets: offsets ?? [] })),
  minor,
  disputes: disputes.map(({ key, text }) => ({ key, text })),
});

/** @param {Work} a @param {Work} b */
export function sameWork(a, b) {
  // Edits leave other events the very same objects, so those need not be read.
  /** @param {Work} work @param {Work} other */
  const rest = (work, other) => JSON.stringify(cleanWork({ ...work, events: work.events.filter((event, i) => event !== other.events[i]) }));
  return a.events.length === b.events.length && rest(a, b) === rest(b, a);
}

/** @param {SciEvent[]} events @param {string | null | undefined} id */
export const findEvent = (events, id) => events.find((event) => event.id === id);

/** The same role and the same words or sub-event, whatever the nugget type. @param {Argument} a @param {Argument} b */
export const sameArgument = (a, b) =>
  a.argument_type === b.argument_type && (a.event_id || b.event_id ? a.event_id === b.event_id : sameNugget(a.offsets, b.offsets));

/** @param {string} role @param {SciEvent} child @returns {Argument} */
export const linkTo = (role, child) =>
  ({ argument_type: role, offsets: child.trigger.offsets, nugget_type: eventFiller(child.event_type), event_id: child.id });

/**
 * The event with each argument changed, or dropped where `change` gives nothing. An untouched event stays the same object,
 * so that its card is not drawn again.
 * @param {SciEvent} event @param {(argument: Argument) => Argument | null} change @returns {SciEvent}
 */
export function mapArguments(event, change) {
  const changed = event.arguments.map(change);
  return changed.every((argument, i) => argument === event.arguments[i]) ? event : { ...event, arguments: changed.filter((argument) => !!argument) };
}

/** The schema's roles, then any other that an imported event holds. @param {Schema} schema @param {SciEvent} event */
export const roleNames = (schema, event) =>
  [...new Set([...typeOf(schema, event.event_type).roles.map(({ name }) => name), ...event.arguments.map(({ argument_type }) => argument_type)])];

/** @param {SciEvent} event @param {string} role */
export const heldIn = (event, role) => event.arguments.filter(({ argument_type }) => argument_type === role);

/** @param {Work} work @param {string} id */
export const parkedOf = (work, id) => work.parked.filter(({ event }) => event === id).map(({ argument }) => argument);

/** The ids of its sub-events. @param {SciEvent} event */
export const childrenOf = (event) => event.arguments.flatMap(({ event_id }) => event_id ?? []);

/** @param {SciEvent[]} events @param {string} id */
export const parentsOf = (events, id) => events.filter((event) => event.arguments.some(({ event_id }) => event_id === id));

/** Whether `to` is `from` or lies below it. @param {SciEvent[]} events @param {string} from @param {string} to */
export function reaches(events, from, to) {
  const seen = new Set([from]);
  for (const id of seen) for (const { event_id } of findEvent(events, id)?.arguments ?? []) if (event_id) seen.add(event_id);
  return seen.has(to);
}
