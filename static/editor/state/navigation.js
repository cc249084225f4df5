// Moving the focus among events, arguments, problems and review items.
import { argumentsLabel, eventLabel } from "../model/labels.js";
import { quoted, sameNugget } from "../model/nuggets.js";
import { focusedRow, focusedWords, focusOn, outline } from "../model/outline.js";
import { currentItem, problemsOf, reviewItems } from "../model/review.js";
import { heldIn, parkedOf, roleNames, sameArgument } from "../model/work.js";
import { marksAtCursor, NO_SELECTION, selectedWords } from "./selection.js";

/** Open a list to pick from. @param {string} title @param {PickerOption[]} options */
export const asking = (title, options, query = "") => ({ picker: { title, options, query, index: 0 } });

/** The entry `by` places after the current one, going round. @template T @param {T[]} list @param {(entry: T) => unknown} isCurrent @returns {T | undefined} */
function following(list, isCurrent, by = 1) {
  const index = list.findIndex(isCurrent);
  return index < 0 ? list.at(by > 0 ? 0 : -1) : list.at((index + by) % list.length);
}

/** @param {Focus | null} focus @param {string} event @param {Argument} [argument] */
export const isFocused = (focus, event, argument) =>
  focus?.event === event && (argument && focus.argument ? sameArgument(focus.argument, argument) : !argument && !focus.argument);

/** Focus something, and bring the cursor to its words. @param {State} state @param {Focus | null} focus @returns {Partial<State>} */
export const goTo = (state, focus) =>
  ({ ...NO_SELECTION, focus, item: null, cursor: focusedWords({ ...state, focus })?.at(-1) ?? state.cursor });

/** @param {State} state @param {ReviewItem | undefined} item @returns {Partial<State>} */
export function goToItem(state, item) {
  if (!item) return { item: null };
  const focus = item.event && outline(state).rows.has(item.event) ? { event: item.event, ...(item.role && { role: item.role }) } : null;
  const moved = goTo(state, focus);
  return { ...moved, cursor: item.ghosts[0]?.offsets.at(-1) ?? moved.cursor, item: item.key, panel: "review" };
}

/** A role's arguments, parked ones last. @param {State} state @param {string} id @param {string | null} role */
const argumentsIn = (state, id, role) =>
  [...(outline(state).rows.get(id)?.event.arguments ?? []), ...parkedOf(state.work, id)].filter(({ argument_type }) => argument_type === role);

/** @type {Record<string, Step>} */
export const navigating = {
  focus: (state, { focus }) => goTo(state, focus),

  /** The selection stays, so that words can be chosen before the event that takes them. */
  stepEvent(state, { by }) {
    const id = following([...outline(state).rows.keys()], (id) => id === state.focus?.event, by);
    return id ? navigating.focusEvent(state, { type: "focusEvent", event: id }) : {};
  },

  focusEvent: (state, { event }) => (state.selection.length ? { focus: { event }, item: null } : goTo(state, { event })),

  /** Go through the event's arguments in the order of its card, parked ones last. */
  stepArgument(state, { by }) {
    const id = state.focus?.event ?? "";
    const event = focusedRow(state)?.event;
    const placed = event ? roleNames(state.schema, event).flatMap((role) => heldIn(event, role)) : [];
    const all = [undefined, ...placed, ...parkedOf(state.work, id)];
    return goTo(state, focusOn(id, following(all, (argument) => isFocused(state.focus, id, argument), by)));
  },

  focusRole(state, { event, role }) {
    const argument = following(argumentsIn(state, event, role), (argument) => isFocused(state.focus, event, argument));
    return goTo(state, { event, role, argument });
  },

  /** Focus the label on the selected words, or ask which one is meant. */
  open(state) {
    const marks = marksAtCursor(state);
    if (!marks.length) return {};
    if (marks.length === 1) return goTo(state, focusOn(marks[0].event.id, marks[0].argument));
    const exact = marks.filter(({ offsets }) => sameNugget(offsets, selectedWords(state)));
    const options = [...new Set([...exact, ...marks])].map((mark) => markOption(state, mark));
    return asking("Which label?", options);
  },

  goToProblem(state, { problem: { event, role } }) {
    const argument = parkedOf(state.work, event).find(({ argument_type }) => argument_type === role) ?? argumentsIn(state, event, role)[0];
    return { ...goTo(state, { event, ...(role && { role, argument }) }), panel: "problems" };
  },

  stepProblem(state) {
    const places = [...new Map(problemsOf(state).map((problem) => [`${problem.event} ${problem.role}`, problem])).values()];
    const problem = following(places, ({ event, role }) => event === state.focus?.event && (role ?? undefined) === state.focus.role);
    return problem ? navigating.goToProblem(state, { type: "goToProblem", problem }) : { message: { text: "No problems.", refusal: false } };
  },

  goToItem: (state, { key }) => goToItem(state, reviewItems(state).find((item) => item.key === key)),

  stepItem: (state, { by }) => goToItem(state, following(reviewItems(state), (item) => item === currentItem(state), by)),

  /** Let go of one thing: the innermost that is held. */
  back(state) {
    const { focus } = state;
    if (state.picker || state.prompt || state.jump) return { picker: null, prompt: null, jump: null };
    if (state.selection.length) return NO_SELECTION;
    if (focus?.role) return { focus: { event: focus.event }, item: null };
    return focus || state.item ? { focus: null, item: null } : { panel: null };
  },
};

/** @param {State} state @param {Mark} mark @returns {PickerOption} */
function markOption(state, { event, argument, offsets }) {
  const { document } = state.assignment;
  return {
    label: `${argument?.argument_type ?? event.event_type} ${quoted(document, offsets)}`,
    detail: argument ? `in ${eventLabel(document, event)}` : argumentsLabel(document, event),
    action: { type: "focus", focus: focusOn(event.id, argument) },
  };
}
