// The guided exercise: the real editor on two made-up sentences, under a small schema of its own. Nothing is saved.
import { sameNugget } from "./model/nuggets.js";
import { initialState, reduce } from "./state/reducer.js";
import { selectedWords } from "./state/selection.js";

const WORDS = "We build a parser to read old recipes . Its input and output layers share weights .".split(" ");

/** @type {Schema} */
const SCHEMA = {
  environments: ["Work", "Goals"],
  nugget_types: [{ code: "Person", name: "Person" }, { code: "Data", name: "Data" }, { code: "Tool", name: "Tool" }],
  event_types: [
    {
      code: "Make", name: "Make", environment: "Work", key: "m", template: "{Maker} made {Product} to {Plan}.",
      roles: [{ name: "Maker", fillers: ["Person"] }, { name: "Product", fillers: ["Data", "Tool"] }, { name: "Plan", fillers: ["E-Goal"] }],
    },
    { code: "Goal", name: "Goal", environment: "Goals", key: "g", template: "The goal concerns {Object}.", roles: [{ name: "Object", fillers: ["Data", "Tool"] }] },
  ],
};

/** @type {Assignment} */
const ASSIGNMENT = {
  id: 0, task: "annotate", state: "open", version: 0, actions: ["save"], notice: "", author: null, return_threshold: 0, schema_version: 0,
  document: {
    doc_id: "exercise", title: "A first exercise", venue: "", year: null,
    words: WORDS, gaps: WORDS.map((word) => (word === "." ? "" : " ")), sentence_starts: [0, 9],
  },
  events: [], parked: [], rejected: [], completed: [], comments: [], minor: [], disputes: [],
  suggestions: [], completions: false, baseline: null, changes: null, raised: [], review: null, choices: null, questions: [],
};

/** @param {State} state @param {string} role @param {Nugget} offsets @param {string} [filler] */
const holds = ({ work }, role, offsets, filler) => work.events.some((event) => event.arguments.some((argument) =>
  argument.argument_type === role && sameNugget(argument.offsets, offsets) && (!filler || argument.nugget_type === filler)));

/** Each instruction, and the test that it has been followed. @type {[string, (state: State) => boolean][]} */
const STEPS = [
  ["An event starts at its trigger, the word that says what happens. Click “build”, or reach it with the arrow keys.", (state) => sameNugget(selectedWords(state), [1])],
  ["The bar at the bottom lists the event types and their letters. Press m, or click Make.", ({ work }) => work.events.some((event) => event.event_type === "Make")],
  ["The event's card lists its roles and their digits. Select “We” and press 1: it becomes the Maker.", (state) => holds(state, "Maker", [0])],
  ["Drag over “a parser”, or select “a” and press Shift+→. Then press 2 for Product.", (state) => holds(state, "Product", [2, 3])],
  ["It was given the likeliest type, Data. While an argument is in focus a letter changes its type: press t for Tool.", (state) => holds(state, "Product", [2, 3], "Tool")],
  ["Press Space and then r to jump towards “read”; type the label that appears over it. Then press g for a new Goal event.",
    ({ work }) => work.events.some((event) => event.event_type === "Goal")],
  ["Select “old recipes” and press 1.", (state) => holds(state, "Object", [6, 7])],
  ["An event can fill a role of another. Put Make in focus (press [ or click its card), select “read” and press 3.", (state) => holds(state, "Plan", [5])],
  ["Words that belong together may lie apart. Click “input”, Ctrl+click “layers” (or press + and move there), and press 2.", (state) => holds(state, "Product", [10, 13])],
  ["That last argument was only for practice. Press Ctrl+Z: every edit can be undone.", (state) => !holds(state, "Product", [10, 13])],
];
const FAREWELL = "That is all there is to it. Your project has its own types and roles: the bar shows their keys, Shift+G opens its guidelines, and ? lists every key.";

export class Exercise {
  #done = 0;
  state = this.#withLesson(initialState(SCHEMA, ASSIGNMENT, "x"));

  /** @param {Action} action */
  step(action) {
    const state = reduce(this.state, action.type === "practise" ? { type: "show", changes: { keySheet: false } } : action);
    while (STEPS[this.#done]?.[1](state)) this.#done += 1;
    return this.state = this.#withLesson(state);
  }

  /** @param {State} state @returns {State} */
  #withLesson(state) {
    return { ...state, lesson: { number: this.#done + 1, of: STEPS.length, text: STEPS[this.#done]?.[0] ?? FAREWELL } };
  }
}
