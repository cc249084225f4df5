// Where an argument or a sub-event could go. Only what is legal is listed.
import { objection, removeArgument } from "./edits.js";
import { eventLabel } from "./labels.js";
import { outline } from "./outline.js";
import { allows, fillerEvent, fillersOf, typeOf } from "./schema.js";
import { cleanArgument, findEvent, linkTo } from "./work.js";

/** Every other role that could hold the argument in focus, those of its own event first. @param {State} state @param {SciEvent} from @param {Argument} argument @returns {PickerOption[]} */
export function destinations(state, from, argument) {
  const { schema, assignment: { document } } = state;
  const work = findEvent(state.work.events, from.id) ? removeArgument(state.work, from.id, argument) : state.work;
  const others = [...outline(state).rows.values()].filter(({ event, suggested }) => event !== from && !suggested).map(({ event }) => event);
  return [from, ...others].flatMap((event) => typeOf(schema, event.event_type).roles.flatMap((role) => {
    const kept = argument.event_id || allows(schema, event.event_type, role.name, argument.nugget_type);
    const fillers = kept ? [argument.nugget_type] : fillersOf(schema, role).filter((filler) => !fillerEvent(filler));
    const moved = cleanArgument({ ...argument, argument_type: role.name, nugget_type: fillers[0] });
    if (!fillers.length || objection(schema, work, event, moved)) return [];
    const detail = event === from ? "" : `in ${eventLabel(document, event)}`;
    return { label: role.name, detail, action: { type: "move", event: event.id, argument: moved } };
  }));
}

/** Every role that could hold this event as a sub-event, nearest trigger first. @param {State} state @param {SciEvent} child @returns {PickerOption[]} */
export function parentRoles({ schema, work, assignment: { document } }, child) {
  const distance = (/** @type {SciEvent} */ { trigger }) => Math.abs(trigger.offsets[0] - child.trigger.offsets[0]);
  return work.events.toSorted((a, b) => distance(a) - distance(b)).flatMap((event) => typeOf(schema, event.event_type).roles
    .filter(({ name }) => !objection(schema, work, event, linkTo(name, child)))
    .map(({ name }) => ({ label: name, detail: `of ${eventLabel(document, event)}`, action: { type: "linkUnder", event: event.id, role: name } })));
}
