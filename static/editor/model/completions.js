// What the model would add to a trigger that the person marked.
import { sameNugget } from "./nuggets.js";
import { allows } from "./schema.js";

/** @param {State} state @param {Nugget} trigger */
export const likelyTypes = ({ completions }, trigger) => completions[trigger.join()]?.event_types ?? [];

/** Candidates for one role that the event does not hold yet, best first. @param {State} state @param {SciEvent} event @param {string} role */
export const candidatesFor = ({ completions, schema }, event, role) =>
  (completions[event.trigger.offsets.join()]?.arguments[event.event_type] ?? []).filter((candidate) =>
    candidate.argument_type === role &&
    allows(schema, event.event_type, role, candidate.nugget_type ?? undefined) &&
    !event.arguments.some((held) => held.argument_type === role && sameNugget(held.offsets, candidate.offsets)));
