// The events as the screen lists and marks them.
import { memo } from "../memo.js";
import { pendingSuggestions } from "./adopt.js";
import { childrenOf } from "./work.js";

const arrange = memo((/** @type {Work} */ work, /** @type {SciEvent[]} */ suggestions) => {
  const pending = pendingSuggestions(work, suggestions);
  const events = [...work.events, ...pending].sort((a, b) => a.trigger.offsets[0] - b.trigger.offsets[0]);
  const suggested = new Set(pending);
  const children = new Set(events.flatMap(childrenOf));

  /** @type {Map<string, Row>} */
  const rows = new Map();
  /** @param {SciEvent} event @param {number} depth */
  const list = (event, depth) => {
    if (rows.has(event.id)) return;
    rows.set(event.id, { event, depth, suggested: suggested.has(event) });
    const ids = childrenOf(event);
    if (ids.length) for (const child of events) if (ids.includes(child.id)) list(child, depth + 1);
  };
  for (const event of events) if (!children.has(event.id)) list(event, 0);
  // An imported cycle has no root.
  for (const event of events) list(event, 0);
  return { events, pending, rows };
});

/** An event's trigger, and its arguments other than links. @param {Row} row @returns {Mark[]} */
export const marksOf = ({ event, suggested }) => [
  { event, offsets: event.trigger.offsets, suggested },
  ...event.arguments.filter(({ event_id }) => !event_id).map((argument) => ({ event, argument, offsets: argument.offsets, suggested })),
];

/**
 * Own and suggested events. `rows` is in reading order, each sub-event once, under its first parent.
 * @param {State} state
 */
export const outline = ({ work, assignment }) => arrange(work, assignment.suggestions);

/** @param {State} state */
export const focusedRow = (state) => (state.focus ? outline(state).rows.get(state.focus.event) : undefined);

/**
 * The suggestion to decide first among these events. Its pending sub-events come before it, so that each is seen before it is taken.
 * @param {State} state @param {string[]} ids @returns {string | undefined}
 */
export function firstSuggestion(state, ids, seen = new Set()) {
  const row = ids.map((id) => outline(state).rows.get(id)).find((row) => row?.suggested && !seen.has(row));
  return row && (firstSuggestion(state, childrenOf(row.event), seen.add(row)) ?? row.event.id);
}

/** The words of the argument in focus, or else the trigger of the event in focus. @param {State} state */
export const focusedWords = (state) => state.focus?.argument?.offsets ?? focusedRow(state)?.event.trigger.offsets;

/** @param {string} event @param {Argument} [argument] @returns {Focus} */
export const focusOn = (event, argument) => (argument ? { event, role: argument.argument_type, argument } : { event });
