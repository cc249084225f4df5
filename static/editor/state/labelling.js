// The steps that change events. Any edit of a suggested event accepts it first.
import { adoptEvent, rejectEvent } from "../model/adopt.js";
import { addArgument, addEvent, eventIn, objection, Refusal, removeArgument, removeEvent, replaceArgument, retypeEvent, setTrigger } from "../model/edits.js";
import { argumentsLabel, counted, eventLabel } from "../model/labels.js";
import { overlap, sameNugget } from "../model/nuggets.js";
import { firstSuggestion, focusedRow, focusOn, outline } from "../model/outline.js";
import { destinations, parentRoles } from "../model/places.js";
import { eventFiller, fillerEvent, fillerName, fillersOf, roleOf } from "../model/schema.js";
import { cleanArgument, findEvent, heldIn, linkTo, parentsOf } from "../model/work.js";
import { asking, goTo } from "./navigation.js";
import { NO_SELECTION, selectedWords } from "./selection.js";

/** The work with the event in it, accepted if it was only suggested. @param {State} state @param {string} id */
function owning(state, id) {
  const { pending } = outline(state);
  const suggestion = findEvent(pending, id);
  const source = state.assignment.suggestions.map((event) => findEvent(pending, event.id) ?? event);
  return suggestion ? adoptEvent(state.schema, state.work, suggestion, source) : state.work;
}

/** @param {State} state */
function held(state) {
  if (!state.focus) throw new Refusal("Put an event in focus first.");
  return { work: owning(state, state.focus.event), id: state.focus.event, argument: state.focus.argument };
}

/** @param {State} state */
const mint = ({ idPrefix, minted }) => ({ id: `${idPrefix}${minted + 1}`, minted: minted + 1 });

/** The work remembers which events a model helped to fill. @param {State} state @param {string} id */
const completing = (state, id) => ({ ...state, work: { ...state.work, completed: [...new Set([...state.work.completed, id])] } });

/** Go on from the suggestion just decided: to its parent, or else down the list. @param {State} state @param {Work} work @param {Focus | null} otherwise */
function nextSuggestion(state, work, otherwise) {
  const { rows, pending } = outline(state);
  const decided = state.focus?.event ?? "";
  const order = [...rows.keys()];
  const at = order.indexOf(decided);
  const after = { ...state, work };
  const id = firstSuggestion(after, [...parentsOf(pending, decided).map(({ id }) => id), ...order.slice(at + 1), ...order.slice(0, at)]);
  return { work, ...goTo(after, id ? { event: id } : otherwise) };
}

/**
 * The ways to fill a role with these words, as `attach` actions. One means that nothing need be asked.
 * @param {State} state @param {Work} work @param {SciEvent} event @param {Role} role @param {Nugget} offsets @param {(string | undefined)[]} fillers
 * @returns {PickerOption[]}
 */
function waysToFill({ schema, assignment: { document } }, work, event, role, offsets, fillers) {
  /** @param {Argument} argument */
  const attach = (argument) => ({ type: "attach", event: event.id, argument });
  const nuggetTypes = fillers.filter((filler) => !fillerEvent(filler));
  const others = work.events.filter((other) => other.id !== event.id);
  const exact = others.filter(({ trigger }) => sameNugget(trigger.offsets, offsets));
  // Where only an event will do, one word of its trigger is enough.
  const meant = exact.length || nuggetTypes.length || fillers.length < role.fillers.length ? exact : others.filter(({ trigger }) => overlap(trigger.offsets, offsets));
  const fitting = meant.filter((child) => fillers.includes(eventFiller(child.event_type)));
  const legal = fitting.filter((child) => !objection(schema, work, event, linkTo(role.name, child)));
  // An illegal link is tried only so that `attach` says what is wrong with it.
  const children = legal.length ? legal : (fitting.length || nuggetTypes.length || fillers.length < role.fillers.length ? fitting : meant).slice(0, 1);
  if (children.length) {
    return children.map((child) => ({ label: eventLabel(document, child), detail: argumentsLabel(document, child), action: attach(linkTo(role.name, child)) }));
  }
  // Likeliest is the type that these words have elsewhere, then that of the role's last argument, as in a list.
  const known = [
    ...work.events.flatMap((other) => other.arguments).filter((other) => sameNugget(other.offsets, offsets)),
    ...heldIn(event, role.name).reverse(),
  ].find((other) => nuggetTypes.includes(other.nugget_type));
  return (nuggetTypes.length ? [known ? known.nugget_type : nuggetTypes[0]] : fillers).map((filler) => ({
    label: `New ${fillerEvent(filler)}`,
    detail: fillerName(schema, filler),
    action: attach(cleanArgument({ argument_type: role.name, offsets, nugget_type: filler })),
  }));
}

/** @param {State} state @param {string} id @param {string} roleName @param {Nugget} offsets @param {Argument} [replacing] @param {(string | undefined)[]} [only] */
function fill(state, id, roleName, offsets, replacing, only) {
  const owned = owning(state, id);
  const work = replacing ? removeArgument(owned, id, replacing) : owned;
  const event = eventIn(work, id);
  const role = roleOf(state.schema, event.event_type, roleName);
  if (!role) throw new Refusal(`${event.event_type} has no role ${roleName}. Move the argument or delete it.`);
  const { pending } = outline({ ...state, work: owned });
  const options = waysToFill(state, { ...work, events: [...work.events, ...pending] }, event, role, offsets, only ?? fillersOf(state.schema, role))
    .map((option) => ({ ...option, action: { ...option.action, replacing } }));
  return options.length === 1 ? labelling.attach(state, options[0].action) : asking(`${roleName} is…`, options);
}

/** @type {Record<string, Step>} */
export const labelling = {
  newEvent(state, { eventType }) {
    const { id, minted } = mint(state);
    return { ...NO_SELECTION, work: addEvent(state.work, id, eventType, selectedWords(state)), minted, focus: { event: id }, item: null };
  },

  takeLikelyType: (state, action) => labelling.newEvent(completing(state, mint(state).id), action),

  fillRole: (state, { event, role }) => fill(state, event, role, selectedWords(state)),

  /** An argument with an event's type and no `event_id` makes that sub-event too, which then has the focus. */
  attach(state, { event, argument, replacing }) {
    let work = owning(state, event);
    if (argument.event_id) work = owning({ ...state, work }, argument.event_id);
    let { minted } = state;
    const childType = !argument.event_id && fillerEvent(argument.nugget_type);
    if (childType) {
      const child = mint(state);
      work = addEvent(work, child.id, childType, argument.offsets);
      argument = { ...argument, event_id: child.id };
      minted = child.minted;
    }
    work = replacing ? replaceArgument(state.schema, work, event, replacing, argument) : addArgument(state.schema, work, event, argument);
    return { ...NO_SELECTION, work, minted, focus: childType ? { event: argument.event_id } : focusOn(event, argument), item: null };
  },

  /** The model names a sub-event by its trigger and type. It is made if the work lacks it. */
  takeCompletion: (state, { event, argument }) =>
    fill(completing(state, event), event, argument.argument_type, argument.offsets, undefined, [argument.nugget_type ?? undefined]),

  retypeEvent(state, { eventType }) {
    const { work, id } = held(state);
    const retyped = retypeEvent(state.schema, work, id, eventType);
    const parked = retyped.parked.length - work.parked.length;
    const message = parked > 0 ? { text: `${counted(parked, "argument")} no longer legal, and parked on the card.`, refusal: false } : null;
    return { work: retyped, focus: { event: id }, message };
  },

  /** Going from one event type to another retypes the sub-event, unless its trigger carries an event of that type already. */
  retypeArgument(state, { filler }) {
    const { work, id, argument } = held(state);
    if (!argument) return {};
    const { argument_type: role, offsets, event_id: child } = argument;
    const type = fillerEvent(filler);
    if (!child || !type || work.events.some((event) => event.event_type === type && sameNugget(event.trigger.offsets, offsets))) {
      return fill(state, id, role, offsets, argument, [filler]);
    }
    return { work: retypeEvent(state.schema, work, child, type), focus: focusOn(id, { ...argument, nugget_type: filler }) };
  },

  /** Give the trigger or argument in focus other words. A link's words are its sub-event's trigger. */
  setWords(state, { offsets }) {
    const { work, id, argument } = held(state);
    if (!argument) return { ...NO_SELECTION, work: setTrigger(work, id, offsets), focus: { event: id } };
    if (argument.event_id) return { ...NO_SELECTION, work: setTrigger(work, argument.event_id, offsets), focus: focusOn(id, { ...argument, offsets }) };
    return labelling.attach(state, { type: "attach", event: id, argument: cleanArgument({ ...argument, offsets }), replacing: argument });
  },

  /** Ask where the argument in focus should move to, or else which role should take the event in focus. */
  listPlaces(state) {
    const event = focusedRow(state)?.event;
    const argument = state.focus?.argument;
    const options = !event ? [] : argument ? destinations(state, event, argument) : parentRoles(state, event);
    if (!options.length) throw new Refusal(argument ? "No other role here can take it." : "No other event here has a role that can take this one.");
    return asking(argument ? "Move it to…" : "Make it the…", options);
  },

  /** Take the argument in focus from its place, and add `argument` to `event`. */
  move(state, { event, argument }) {
    const from = held(state);
    const work = from.argument ? removeArgument(from.work, from.id, from.argument) : from.work;
    return labelling.attach({ ...state, work }, { type: "attach", event, argument });
  },

  remove(state) {
    const { focus, work, assignment } = state;
    if (!focus) return {};
    if (focus.argument) return { work: removeArgument(held(state).work, focus.event, focus.argument), focus: { event: focus.event, role: focus.role } };
    if (outline(state).rows.get(focus.event)?.suggested) return nextSuggestion(state, rejectEvent(work, focus.event), null);
    const offered = [...assignment.suggestions, ...(assignment.choices ?? [])].some(({ id }) => id === focus.event);
    return { work: (offered ? rejectEvent : removeEvent)(work, focus.event), focus: null };
  },

  /** Fill a role of another event with the event in focus, which stays in focus. */
  linkUnder(state, { event, role }) {
    const { work, id } = held(state);
    return { work: addArgument(state.schema, work, event, linkTo(role, eventIn(work, id))), focus: { event: id } };
  },

  stepSuggestion: (state) => nextSuggestion(state, state.work, state.focus),

  accept: (state) => nextSuggestion(state, held(state).work, { event: held(state).id }),
};
