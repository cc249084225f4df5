// What the screen asks the server for by itself. Editing never waits for any of it, and a late answer is dropped.
import { quoted, sameNugget } from "../model/nuggets.js";
import { focusedRow } from "../model/outline.js";
import { canEdit } from "../state/reducer.js";
import { selectedWords } from "../state/selection.js";
import { call, Failure } from "./http.js";

const DELAY_MS = 120;
const RETRY_MS = 3000;

/** @typedef {{about: unknown, delay?: number, fetch(): Promise<(state: State) => Partial<State>>}} Lookup `about` names what it answers. */

/** @param {State} state */
const pathOf = ({ assignment }) => `assignments/${assignment.id}/`;

/** @param {State} state */
const triggerInHand = (state) => (state.selection.length ? selectedWords(state) : focusedRow(state)?.event.trigger.offsets);

/** Each gives what the state needs now, if anything. @type {((state: State, boot: Boot) => Lookup | false | undefined)[]} */
const NEEDS = [
  (state) => (canEdit(state) || !!state.assignment.baseline) && {
    about: state.work,
    async fetch() {
      const { events, parked } = state.work;
      const found = await call("POST", `${pathOf(state)}check/`, { events, parked });
      return () => ({ check: { ...found, events } });
    },
  },

  ({ panel, guidelines }, { project }) => panel === "guidelines" && !guidelines && {
    about: "guidelines", delay: 0,
    async fetch() {
      const guidelines = await call("GET", `projects/${project.slug}/guidelines/`);
      return () => ({ guidelines });
    },
  },

  (state) => {
    const event = focusedRow(state)?.event;
    const role = !state.selection.length && event && state.focus?.role;
    const words = triggerInHand(state);
    if (state.panel !== "examples" || !words) return false;
    const query = new URLSearchParams(role ? { event_type: event.event_type, role } : { offsets: words.join() });
    const title = role ? `${role} of ${event.event_type}` : quoted(state.assignment.document, words);
    return {
      about: `${query}`,
      async fetch() {
        const { examples: found } = await call("GET", `${pathOf(state)}examples/?${query}`);
        return () => ({ examples: { title, found } });
      },
    };
  },

  (state) => {
    const trigger = triggerInHand(state);
    if (!state.assignment.completions || !canEdit(state) || !trigger) return false;
    // Only events that exist are offered as sub-events, so the answer holds until those change.
    const events = state.work.events.filter((event) => !sameNugget(event.trigger.offsets, trigger));
    const known = events.map((event) => `${event.id} ${event.event_type} ${event.trigger.offsets}`).join();
    return state.completions[trigger.join()]?.known !== known && {
      about: `${trigger} ${known}`, delay: state.selection.length ? DELAY_MS : 0,
      async fetch() {
        const completion = await call("POST", `${pathOf(state)}completions/`, { trigger, events: state.work.events });
        return ({ completions }) => ({ completions: { ...completions, [trigger.join()]: { ...completion, known } } });
      },
    };
  },
];

/** @param {Boot} boot @param {(change: (state: State) => Partial<State>) => void} tell @returns {(state: State) => void} to be called with each new state */
export function lookups(boot, tell) {
  const watchers = NEEDS.map((need) => {
    /** @type {{id: number, about: unknown} | null} */
    let wanted = null;
    let timer = 0;
    return (/** @type {State} */ state) => {
      const lookup = need(state, boot);
      if (lookup && wanted?.about === lookup.about && wanted?.id === state.assignment.id) return;
      clearTimeout(timer);
      const mine = wanted = lookup ? { id: state.assignment.id, about: lookup.about } : null;
      if (!lookup) return;
      const run = () => lookup.fetch().then((change) => wanted === mine && tell(change), (error) => {
        if (!(error instanceof Failure)) throw error;
        if (wanted === mine && error.passing) timer = setTimeout(run, RETRY_MS);
      });
      timer = setTimeout(run, lookup.delay ?? DELAY_MS);
    };
  });
  return (state) => watchers.forEach((watch) => watch(state));
}
