// What the letters and digits would do now, and the lists that some commands ask from. Only what is legal is offered.
import { candidatesFor } from "../model/completions.js";
import { objection, removeArgument } from "../model/edits.js";
import { eventLabel } from "../model/labels.js";
import { fragmentsOf, quoted } from "../model/nuggets.js";
import { focusedRow, outline } from "../model/outline.js";
import { currentItem } from "../model/review.js";
import { allows, eventKeys, fillerEvent, fillerKeys, fillerName, fillersOf, hueOf, roleOf, typeOf } from "../model/schema.js";
import { cleanArgument, findEvent, linkTo } from "../model/work.js";
import { canEdit } from "../state/reducer.js";

/** @param {Partial<State>} changes @returns {Action} */
export const show = (changes) => ({ type: "show", changes });

/** @param {State} state @param {string} panel */
export const toggle = (state, panel) => show({ panel: state.panel === panel ? null : panel });

/** @param {string} text */
export const refuse = (text) => show({ message: { text, refusal: true } });

/** @param {string} title @param {PickerOption[]} options */
export const pick = (title, options, query = "") => show({ picker: { title, options, query, index: 0 } });

/** @param {State} state @param {string} type the action @param {string} [current] @returns {Offer[]} */
function eventTypes(state, type, current) {
  return state.schema.event_types.map(({ code, name }) => ({
    label: name, detail: name === code ? "" : code, key: eventKeys(state.schema).get(code),
    hue: hueOf(state.schema, code), current: code === current, action: { type, eventType: code },
  }));
}

/** The type of a new event, or of the argument or event in focus. @param {State} state @returns {Offers | null} */
export function letterOffers(state) {
  const { schema, focus, selection } = state;
  const event = focusedRow(state)?.event;
  if (!canEdit(state)) return null;
  if (selection.length) return { title: "New event", offers: eventTypes(state, "newEvent") };
  if (!event) return null;
  const argument = focus?.argument;
  if (!argument) return { title: "Event type", offers: eventTypes(state, "retypeEvent", event.event_type) };
  const role = roleOf(schema, event.event_type, argument.argument_type);
  if (!role) return null;
  const keys = fillerKeys(schema, role);
  const offers = fillersOf(schema, role).map((filler) => ({
    label: fillerName(schema, filler), detail: fillerName(schema, filler).startsWith(fillerEvent(filler) ?? filler ?? "") ? "" : filler,
    key: filler && keys.get(filler), current: filler === argument.nugget_type, action: { type: "retypeArgument", filler },
  }));
  return { title: `${role.name} is`, offers };
}

/** What choosing a role does: it takes the selected words, else the model's best candidate, else the focus. @param {State} state @param {SciEvent} event @param {string} role @returns {Action} */
export function roleAction(state, event, role) {
  if (state.selection.length && canEdit(state)) return { type: "fillRole", event: event.id, role };
  const [argument] = candidatesFor(state, event, role);
  return { type: argument ? "takeCompletion" : "focusRole", event: event.id, role, argument };
}

/** @param {number} index */
export const digitFor = (index) => (index < 9 ? `${index + 1}` : undefined);

/** The roles of the event in focus, or the versions of the event being adjudicated. @param {State} state @returns {Offers | null} */
export function digitOffers(state) {
  const choice = !state.selection.length && canEdit(state) && currentItem(state)?.choice;
  if (choice) {
    const versions = choice.options.map(({ label, event }, option) =>
      ({ label, detail: event ? "" : "no event", key: digitFor(option), action: { type: "choose", option } }));
    return { title: "Take the version of", offers: [...versions, { label: "Leave it out", key: "0", action: { type: "choose" } }] };
  }
  const event = focusedRow(state)?.event;
  if (!event) return null;
  const title = `Role in ${eventLabel(state.assignment.document, event)}`;
  const offers = typeOf(state.schema, event.event_type).roles.map(({ name }, i) => ({ label: name, key: digitFor(i), action: roleAction(state, event, name) }));
  return { title, offers: offers.length > 9 ? [{ label: "Search…", key: "0", action: pick(title, offers) }, ...offers] : offers };
}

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

/** One option for each fragment, giving the nugget that `rebuild` makes. @param {State} state @param {Nugget} nugget @param {(fragment: Nugget, others: Nugget) => Nugget} rebuild @returns {PickerOption[]} */
export const fragmentOptions = ({ assignment: { document } }, nugget, rebuild) => fragmentsOf(nugget).map((fragment) => {
  const offsets = rebuild(fragment, nugget.filter((token) => !fragment.includes(token)));
  return { label: quoted(document, fragment), detail: `gives ${quoted(document, offsets)}`, action: { type: "setWords", offsets } };
});
