// What the letters and digits would do now, and the lists that some commands ask from. Only what is legal is offered.
import { candidatesFor } from "../model/completions.js";
import { eventLabel } from "../model/labels.js";
import { fragmentsOf, quoted } from "../model/nuggets.js";
import { focusedRow } from "../model/outline.js";
import { currentItem } from "../model/review.js";
import { eventKeys, fillerEvent, fillerKeys, fillerName, fillersOf, hueOf, roleOf, typeOf } from "../model/schema.js";
import { asking } from "../state/navigation.js";
import { canEdit } from "../state/reducer.js";

/** @param {Partial<State>} changes @returns {Action} */
export const show = (changes) => ({ type: "show", changes });

/** @param {State} state @param {string} panel */
export const toggle = (state, panel) => show({ panel: state.panel === panel ? null : panel });

/** @param {string} text */
export const refuse = (text) => show({ message: { text, refusal: true } });

/** @param {string} title @param {PickerOption[]} options */
export const pick = (title, options, query = "") => show(asking(title, options, query));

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

/** One option for each fragment, giving the nugget that `rebuild` makes. @param {State} state @param {Nugget} nugget @param {(fragment: Nugget, others: Nugget) => Nugget} rebuild @returns {PickerOption[]} */
export const fragmentOptions = ({ assignment: { document } }, nugget, rebuild) => fragmentsOf(nugget).map((fragment) => {
  const offsets = rebuild(fragment, nugget.filter((token) => !fragment.includes(token)));
  return { label: quoted(document, fragment), detail: `gives ${quoted(document, offsets)}`, action: { type: "setWords", offsets } };
});
