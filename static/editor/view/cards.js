// One card for each event. The one in focus is open, with a row for every role.
import { digitFor, roleAction } from "../input/offers.js";
import { candidatesFor } from "../model/completions.js";
import { counted, eventLabel, percent, readBack, unnumbered } from "../model/labels.js";
import { fragmentsOf, phrase } from "../model/nuggets.js";
import { focusOn, outline } from "../model/outline.js";
import { problemsOf, reviewItems } from "../model/review.js";
import { fillerEvent, fillerName, hueOf, shortCode, typeOf } from "../model/schema.js";
import { childrenOf, heldIn, parentsOf, parkedOf, roleNames } from "../model/work.js";
import { isFocused } from "../state/navigation.js";
import { canEdit } from "../state/reducer.js";
import { commandButton, kbd } from "./buttons.js";
import { classes, h } from "./dom.js";

const DEEPEST_INDENT = 4;
const MOST_CANDIDATES = 3;

/** The problems to flag on cards. Parked arguments have their own flag, and the event being labelled may well be empty. @param {State} state */
const faults = (state) => problemsOf(state).filter(({ rule, event, role }) =>
  (rule !== "role" || role) && (rule !== "no_argument" || event !== state.focus?.event));

/** The joined phrase, with each fragment's number where there are several. @param {Abstract} document @param {Nugget} nugget */
function numbered(document, nugget) {
  const fragments = fragmentsOf(nugget);
  return fragments.length < 2 ? phrase(document, nugget) : fragments.map((fragment, i) => [i && " ", h("sup", null, `${i + 1}`), phrase(document, fragment)]);
}

/** An argument's words and type. @param {State} state @param {Argument} argument */
export function fillerText({ schema, assignment }, { offsets, nugget_type: filler }) {
  const type = fillerEvent(filler);
  const words = h("span.phrase", null, numbered(assignment.document, offsets));
  if (type) return [h("span.code", { class: `hue-${hueOf(schema, type)}` }, `↳ ${shortCode(type)}`), " ", words];
  return [words, filler && [" ", h("span.type", { title: fillerName(schema, filler) }, filler)]];
}

/** @param {State} state @param {SciEvent} event @param {Argument} argument @param {boolean} open */
function filler(state, event, argument, open) {
  const held = open && isFocused(state.focus, event.id, argument);
  return h("button.filler", {
    class: classes({ held, link: argument.event_id }), tabindex: open ? null : -1, "aria-current": held && "true",
    action: { type: "focus", focus: focusOn(event.id, argument) },
  }, fillerText(state, argument), argument.confidence != null && h("small", null, ` ${percent(argument.confidence)}`));
}

/** @param {State} state @param {SciEvent} event */
export const eventHead = ({ schema, assignment }, event) => [
  h("span.code", { class: `hue-${hueOf(schema, event.event_type)}` }, event.event_type),
  h("strong", null, numbered(assignment.document, event.trigger.offsets)),
];

/** @param {State} state @param {SciEvent} event */
function closedBody(state, event) {
  const roles = roleNames(state.schema, event);
  const empty = roles.filter((role) => !heldIn(event, role).length);
  return [
    roles.filter((role) => !empty.includes(role)).map((role) => h("div.slot", { "data-role": role },
      h("span.role", null, role), h("div", null, heldIn(event, role).map((argument) => filler(state, event, argument, false))))),
    empty.length && h("p.unfilled", null, `No ${empty.join(", ")}`),
  ];
}

/** @param {State} state @param {SciEvent} event */
function openBody(state, event) {
  const { schema, work, focus, assignment: { document } } = state;
  const type = typeOf(schema, event.event_type);
  const comments = reviewItems(state).filter((item) => item.comment && item.event === event.id);
  /** @param {string | null} role */
  const remarks = (role) => comments.filter((item) => item.role === role).map(({ text }) => h("p.remark", null, text));
  const parked = parkedOf(work, event.id);
  const parents = parentsOf(outline(state).events, event.id);
  return [
    roleNames(schema, event).map((role, i) => {
      const arguments_ = heldIn(event, role);
      const candidates = canEdit(state) ? candidatesFor(state, event, role).slice(0, MOST_CANDIDATES) : [];
      const action = state.selection.length ? roleAction(state, event, role) : { type: "focus", focus: { event: event.id, role } };
      const takes = type.roles[i]?.fillers.map((code) => (fillerEvent(code) ? `↳${fillerEvent(code)}` : code)) ?? [];
      return h("div.slot", { "data-role": role, class: classes({ held: focus?.role === role && !focus.argument }), action },
        h("button.role", { action }, kbd(i < type.roles.length ? digitFor(i) : undefined), role),
        h("div", null,
          arguments_.map((argument) => filler(state, event, argument, true)),
          candidates.map((argument, rank) => h("button.filler.completion", { action: { type: "takeCompletion", event: event.id, argument } },
            !rank && [kbd(digitFor(i)), " "], fillerText(state, argument), h("small", null, ` ${percent(argument.confidence)}`))),
          !arguments_.length && !candidates.length && h("span.takes", { title: takes.join(" ") }, `takes ${takes.join(", ") || "any words"}`),
          remarks(role)));
    }),
    parked.length && h("div.parked", null,
      h("p", null, "Parked: this type has no place for these. Move or delete them."),
      parked.map((argument) => h("div.slot", null, h("span.role", null, argument.argument_type), h("div", null, filler(state, event, argument, true))))),
    type.template && h("p.reading", null, readBack(schema, document, event).map(({ text, kind }) => (kind === "template" ? text : h(kind === "gap" ? "i" : "b", null, text)))),
    parents.length && h("p.parents", null, "Sub-event of ", parents.map((parent) =>
      h("button.filler", { action: { type: "focusEvent", event: parent.id } }, eventLabel(document, parent)))),
    remarks(null),
    faults(state).filter((problem) => problem.event === event.id).map(({ message }) => h("p.fault", null, unnumbered(message))),
  ];
}

/** @param {State} state @param {Row} row @param {boolean} open @param {string[]} flags */
function card(state, { event, depth, suggested }, open, flags) {
  const { schema } = state;
  const { name, environment } = typeOf(schema, event.event_type);
  const action = { type: "focusEvent", event: event.id };
  return h("li.event", {
    key: event.id, "data-event": event.id, "data-type": event.event_type, action: open ? undefined : action,
    class: `hue-${hueOf(schema, event.event_type)} depth-${Math.min(depth, DEEPEST_INDENT)} ${classes({ focused: open, suggested })}`,
  },
  h("button.head", { action, "aria-expanded": `${open}`, title: environment || null },
    eventHead(state, event),
    h("span.name", null, name !== event.event_type && name),
    suggested && h("span.badge", null, `suggested ${percent(event.confidence)}`),
    flags.map((flag) => h("span.badge", { class: flag.includes("problem") || flag.includes("parked") ? "warn" : "info" }, flag))),
  open ? openBody(state, event) : closedBody(state, event),
  open && suggested && h("div.row", null,
    commandButton(state, "accept", { class: "primary", label: childrenOf(event).some((id) => outline(state).rows.get(id)?.suggested) ? "Accept with its sub-events" : "Accept" }),
    commandButton(state, "reject", { class: "" })));
}

/** A closed card is built again only when its event or what is said about it changes. @type {WeakMap<SciEvent, {signature: string, view: View}>} */
const closedCards = new WeakMap();

/** @param {State} state */
export function cardsView(state) {
  const rows = [...outline(state).rows.values()];
  const pending = outline(state).pending.length;
  const notes = Map.groupBy([
    ...faults(state).map(({ event }) => ({ event, noun: "problem" })),
    ...state.work.parked.map(({ event }) => ({ event, noun: "parked argument" })),
    ...reviewItems(state).flatMap(({ event, kind }) => (kind === "choice" ? [] : { event, noun: kind })),
  ], ({ event }) => event);
  const cards = rows.map((row) => {
    const own = notes.get(row.event.id);
    const flags = own ? [...Map.groupBy(own, ({ noun }) => noun)].map(([noun, all]) => counted(all.length, noun)) : [];
    if (row.event.id === state.focus?.event) return card(state, row, true, flags);
    const signature = `${row.depth} ${row.suggested} ${flags}`;
    if (closedCards.get(row.event)?.signature !== signature) closedCards.set(row.event, { signature, view: card(state, row, false, flags) });
    return closedCards.get(row.event)?.view;
  });
  return h("section.cards", { id: "cards", "aria-label": "Events" },
    state.invited && !state.work.events.length && h("div.notice.stack", null,
      h("p", null, h("strong", null, "New here? "), "A two-minute exercise shows every gesture. Nothing in it is saved."),
      h("div.row", null,
        h("button.small.primary", { "data-command": "practise", action: { type: "practise" } }, "Start the exercise"),
        h("button.small.quiet", { action: { type: "show", changes: { invited: false } } }, "Not now"))),
    cards.length ? [h("p.tally", null, counted(state.work.events.length, "event"), pending && `, and ${pending} suggested`), h("ol", null, cards)] : h("div.empty", null, h("h2", null, "No events yet"), canEdit(state) && [
      h("p", null, "Select the word that says what happens, and press the letter of its event type."),
      h("p", null, "Then select each argument and press the digit of its role."),
    ]));
}
