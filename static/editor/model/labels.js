// Events put into words.
import { phrase, quoted } from "./nuggets.js";
import { typeOf } from "./schema.js";
import { heldIn } from "./work.js";

/** @param {Abstract} document @param {SciEvent} event */
export const eventLabel = (document, event) => `${event.event_type} ${quoted(document, event.trigger.offsets)}`;

/** @param {Abstract} document @param {Argument} argument */
export const argumentLabel = (document, { argument_type, offsets, nugget_type }) =>
  `${argument_type}: ${phrase(document, offsets, " … ")}${nugget_type ? ` (${nugget_type})` : ""}`;

/** @param {Abstract} document @param {SciEvent} event */
export const argumentsLabel = (document, event) => event.arguments.map((argument) => argumentLabel(document, argument)).join("; ");

/** The server's message without the event's number, which the screen does not show. @param {string} message */
export const unnumbered = (message) => message.replace(/^Event \d+ \((.*?”)\)/, "$1");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number | undefined} confidence */
export const percent = (confidence) => (confidence == null ? "" : `${Math.round(confidence * 100)}%`);

/**
 * The type's template sentence in pieces, with each "{Role}" replaced by its fillers. Any other name stands for the trigger.
 * @param {Schema} schema @param {Abstract} document @param {SciEvent} event
 * @returns {{text: string, kind: "template" | "filler" | "gap"}[]}
 */
export function readBack(schema, document, event) {
  const { template, roles } = typeOf(schema, event.event_type);
  return template.split(/\{(.+?)\}/).map((piece, i) => {
    if (i % 2 === 0) return { text: piece, kind: "template" };
    const nuggets = roles.some(({ name }) => name === piece) ? heldIn(event, piece) : [event.trigger];
    const text = nuggets.map(({ offsets }) => phrase(document, offsets)).join(" and ");
    return text ? { text, kind: "filler" } : { text: `‹${piece}›`, kind: "gap" };
  });
}
