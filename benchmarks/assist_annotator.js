// A simulated annotator, who knows the right events and reaches them in the real editor, without its browser.
// An action is a key that the editor's key table answers, a click on something that its views draw, or one drag
// over words. Each choice between two ways is settled by trying both; every action of the way taken is paid for.
// assist_simulation.py sends one document a line, and answers the requests for completions.
import { readSync, writeSync } from "node:fs";

globalThis.navigator ??= { platform: "" };
Map.groupBy ??= (items, keyOf) => items.reduce((map, item) => map.set(keyOf(item), [...(map.get(keyOf(item)) ?? []), item]), new Map());
const load = (path) => import(`../static/editor/${path}.js`);
const { keyAction } = await load("input/keyboard");
const { fragmentsOf, overlap, sameNugget } = await load("model/nuggets");
const { firstSuggestion, focusedRow, outline } = await load("model/outline");
const { initialState, reduce } = await load("state/reducer");
const { selectedWords } = await load("state/selection");
const { barView } = await load("view/bar");
const { cardsView } = await load("view/cards");

const buffer = Buffer.alloc(1 << 20);
function receive() {
  const parts = [];
  do parts.push(Buffer.from(buffer.subarray(0, readSync(0, buffer))));
  while (parts.at(-1).length && parts.at(-1).at(-1) !== 10);
  return JSON.parse(Buffer.concat(parts).toString() || "null");
}
function send(message) {
  const bytes = Buffer.from(`${JSON.stringify(message)}\n`);
  for (let at = 0; at < bytes.length;) at += writeSync(1, bytes, at);
}

// A run is {state, cost, ids}, where `ids` gives the editor's id for each right event. null is a dead end.

function act(run, ...actions) {
  if (!run || !actions.every(Boolean)) return null;
  const state = actions.reduce(reduce, run.state);
  return state.message?.refusal ? null : { ...run, state, cost: run.cost + 1 };
}
const press = (run, key) => run && act(run, keyAction(run.state, key));
const cheapest = (...runs) => runs.filter(Boolean).sort((a, b) => a.cost - b.cost)[0] ?? null;

const actionsIn = (view) => (view.props ? [view.props.action ?? [], ...view.children.map(actionsIn)].flat() : []);
const click = (run, draw, wanted) => run && act(run, actionsIn(draw(run.state)).find(wanted));
const pickOption = (run, wanted) => run && act(run, run.state.picker?.options.map(({ action }) => action).find(wanted));

const select = (run, offsets) => fragmentsOf(offsets).reduce((so, tokens, i) =>
  act(so, { type: "select", token: tokens[0], fragment: i > 0 }, { type: "select", token: tokens.at(-1), extend: true }), run);

/** A type: by its key or button in the bar, or else by opening the list and taking it from there. */
const choose = (run, wanted) => click(run, barView, wanted) ?? pickOption(press(run, "Shift+T"), wanted);

const eventOf = (run, id) => outline(run.state).rows.get(id)?.event;
const isPending = (run, id) => outline(run.state).rows.get(id)?.suggested;
const focusEvent = (run, id) =>
  (run?.state.focus?.event === id ? run : click(run, cardsView, ({ type, event }) => type === "focusEvent" && event === id));
const focusTrigger = (run, id) =>
  (run.state.focus?.argument ? click(run, cardsView, ({ type, event }) => type === "focusEvent" && event === id) : null) ??
  (run.state.focus?.event === id && run.state.focus.argument ? press(run, "Escape") : focusEvent(run, id));
const focusArgument = (run, id, argument) => click(run, cardsView, ({ focus }) => focus?.event === id && focus.argument === argument);

let answers = new Map();
/** The run with the completions that the editor would have fetched by now. */
function completed(run) {
  if (!run?.state.assignment.completions) return run;
  const { state } = run;
  const row = focusedRow(state);
  const trigger = state.selection.length ? selectedWords(state) : row?.event.trigger.offsets;
  const key = `${trigger} ${state.work.events.map((event) => event.event_type + event.trigger.offsets + event.id)}`;
  if (!trigger) return run;
  if (!answers.has(key)) {
    send({ trigger, events: state.work.events });
    answers.set(key, receive());
  }
  return { ...run, state: { ...state, completions: { [trigger.join()]: answers.get(key) } } };
}

/** Whether an argument in the editor is this right one. */
const matches = (run, right, held) => held.argument_type === right.argument_type && sameNugget(held.offsets, right.offsets) &&
  (right.event_id ? held.event_id === run.ids[right.event_id] : !held.event_id && held.nugget_type == right.nugget_type);
const holds = (run, id, right) => run && eventOf(run, id).arguments.some((held) => matches(run, right, held));
const ifHolds = (run, id, right) => (holds(run, id, right) ? run : null);

function add(run, id, right) {
  const focused = completed(focusEvent(run, id));
  const taken = click(focused, cardsView, ({ type, argument }) => type === "takeCompletion" && matches(run, right, argument));
  if (holds(taken, id, right)) return taken;
  let typed = click(select(focused, right.offsets), barView, ({ type, role }) => type === "fillRole" && role === right.argument_type);
  if (typed?.state.picker) typed = pickOption(typed, ({ argument }) => matches(run, right, argument)) ?? pickOption(typed, () => true);
  return ifHolds(typed, id, right) ?? ifHolds(retypeArgument(typed, right), id, right);
}

const retypeArgument = (run, right) => run && choose(run, ({ type, filler }) => type === "retypeArgument" && filler === right.nugget_type);

/** Give the trigger or argument in focus other words: with the keys that move its edges, or by selecting them. */
function reshape(run, from, to) {
  const times = (count, more, fewer) => Array(Math.abs(count)).fill(count > 0 ? more : fewer);
  const keys = [...times(from[0] - to[0], "(", ")"), ...times(to.at(-1) - from.at(-1), ">", "<")];
  const nudged = keys.length < 2 && keys.reduce(press, run);
  const words = nudged && (nudged.state.focus.argument?.offsets ?? focusedRow(nudged.state).event.trigger.offsets);
  return words && sameNugget(words, to) ? nudged : press(select(run, to), "Shift+R");
}

/** Delete a wrong argument, or turn it into one that is lacking if that is cheaper than adding it. */
function mend(run, id, wrong, lacking) {
  const focused = focusArgument(run, id, wrong);
  const removed = press(focused, "Delete");
  const right = lacking.find(({ offsets, event_id }) => !event_id && overlap(offsets, wrong.offsets));
  if (!right || !removed || wrong.event_id) return removed;
  const changed = right.argument_type !== wrong.argument_type
    ? pickOption(press(focused, "Shift+M"), ({ event, argument }) => event === id && matches(run, right, argument))
    : sameNugget(right.offsets, wrong.offsets) ? retypeArgument(focused, right) : reshape(focused, wrong.offsets, right.offsets);
  return cheapest(ifHolds(changed, id, right), add(removed, id, right)) ?? removed;
}

/** Make one right event, or mend what stands for it. Links to events that are not there yet are left for later. */
function settle(run, right) {
  if (!eventOf(run, run.ids[right.id])) {
    run = choose(completed(select(run, right.trigger.offsets)), ({ type, eventType }) => type === "newEvent" && eventType === right.event_type);
    if (!run) return null;
    run = { ...run, ids: { ...run.ids, [right.id]: run.state.focus.event } };
  }
  const id = run.ids[right.id];
  const { event_type: type, trigger: { offsets } } = eventOf(run, id);
  if (!sameNugget(offsets, right.trigger.offsets)) run = reshape(focusTrigger(run, id), offsets, right.trigger.offsets);
  if (run && type !== right.event_type) run = choose(focusTrigger(run, id), (action) => action.type === "retypeEvent" && action.eventType === right.event_type);
  const lacking = () => right.arguments.filter((argument) => !holds(run, id, argument));
  const wrong = () => [...eventOf(run, id).arguments.filter((held) => !right.arguments.some((argument) => matches(run, argument, held))),
    ...run.state.work.parked.filter(({ event }) => event === id).map(({ argument }) => argument)][0];
  while (run && wrong()) run = mend(run, id, wrong(), lacking());
  for (const argument of run ? lacking() : []) {
    const child = run.ids[argument.event_id];
    if (!argument.event_id || run.state.work.events.some((event) => event.id === child)) run = add(run, id, argument) ?? run;
  }
  return run;
}

function decide(run, gold) {
  const id = firstSuggestion(run.state, [run.state.focus?.event, ...outline(run.state).rows.keys()]);
  const right = gold.find((event) => run.ids[event.id] === id);
  const rejected = () => press(focusTrigger(run, id), "Delete");
  if (!right) return rejected();
  const mended = settle(run, right);
  const kept = mended && isPending(mended, id) ? press(focusTrigger(mended, id), "Enter") : mended;
  const { event_type: type, trigger } = eventOf(run, id);
  return type === right.event_type && sameNugget(trigger.offsets, right.trigger.offsets) && kept ? kept : cheapest(kept, settle(rejected(), right)) ?? rejected();
}

function childrenFirst(gold) {
  const order = new Set();
  const visit = (event, above) => {
    if (order.has(event) || above.includes(event)) return;
    for (const { event_id } of event.arguments) if (event_id) visit(gold.find(({ id }) => id === event_id), [...above, event]);
    order.add(event);
  };
  gold.forEach((event) => visit(event, []));
  return [...order];
}

function annotate({ schema, assignment, gold, ids }) {
  answers = new Map();
  let run = { state: initialState(schema, assignment, "n"), cost: 0, ids };
  while (outline(run.state).pending.length) run = decide(run, gold);
  for (const { id } of run.state.work.events) if (!Object.values(run.ids).includes(id)) run = press(focusTrigger(run, id), "Delete");
  for (const right of [...childrenFirst(gold), ...gold]) run = settle(run, right) ?? run;
  return { actions: run.cost, work: run.state.work };
}

for (let task; (task = receive());) send(annotate(task));
