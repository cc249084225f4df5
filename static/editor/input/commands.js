// Every command, once: the keyboard, the buttons and the sheet of keys all read this table.
// Plain letters and digits are left to the schema. Where commands share a key, the first that applies is taken.
import { likelyTypes } from "../model/completions.js";
import { counted } from "../model/labels.js";
import { fragmentsOf, joined, resized } from "../model/nuggets.js";
import { focusedRow, focusedWords, outline } from "../model/outline.js";
import { currentItem, isChecked, openItems, outcomeByRule, reviewItems } from "../model/review.js";
import { canEdit } from "../state/reducer.js";
import { marksAtCursor, selectedWords, wordsInHand } from "../state/selection.js";
import { tokenAt } from "../view/geometry.js";
import { fragmentOptions, letterOffers, pick, refuse, show, toggle } from "./offers.js";

/** @param {string} id @param {string[]} keys @param {string} label @param {string} help @param {Command["action"]} action @param {Command["bar"]} [bar] @returns {Command} */
const command = (id, keys, label, help, action, bar) => ({ id, keys, label, help, action, bar });

/** @param {State} state @param {string} action */
const may = (state, action) => state.assignment.actions.includes(action);

/** @param {State} state @param {string} title @param {Action} action */
const ask = ({ unsent }, title, action) => show({ prompt: { title, action, text: unsent?.action.type === action.type ? unsent.text : "" } });

/** The words in focus, if they can be edited and no others are selected. @param {State} state */
const editable = (state) => canEdit(state) && !state.selection.length && focusedWords(state);

/** @param {string} id @param {string} key @param {(state: State, cursor: number, geometry?: Geometry) => number} target @returns {Command[]} */
const move = (id, key, target) => [false, true].map((extend) =>
  command(extend ? `${id}-extend` : id, [extend ? `Shift+${key}` : key], "", "", (state, geometry) => {
    const token = state.cursor === null ? 0 : target(state, state.cursor, geometry);
    return { type: "moveTo", token: Math.max(0, Math.min(token, state.assignment.document.words.length - 1)), extend: extend && !!state.selection.length };
  }));

/** @param {number} by @returns {(state: State, cursor: number, geometry?: Geometry) => number} */
const byLine = (by) => (_, cursor, geometry) => {
  const box = geometry?.boxes[cursor].at(by > 0 ? -1 : 0);
  return geometry && box ? tokenAt(geometry, (box.left + box.right) / 2, box.line + by) : cursor;
};

/** @param {string} id @param {string} key @param {string} label @param {string} help @param {"start" | "end"} edge @param {boolean} grow */
const resize = (id, key, label, help, edge, grow) => command(id, [key], label, help, (state) => {
  const words = editable(state);
  if (!words) return null;
  const offsets = resized(words, edge, grow, state.assignment.document.words.length);
  return offsets ? { type: "setWords", offsets } : refuse(grow ? "There is no further word to take in." : "A nugget needs at least one word.");
}, "edit");

/** What a person would regret leaving as it is. @param {State} state */
function unfinished(state) {
  const suggestions = outline(state).pending.length;
  const corrections = openItems(state, "correction");
  if (suggestions) return `${counted(suggestions, "undecided suggestion")} will be left out.`;
  if (corrections) return `${counted(corrections, "correction")} neither applied nor disputed.`;
  return !state.work.events.length && state.assignment.task === "annotate" && "This document has no events.";
}

/** @type {Record<string, Command[]>} */
export const SECTIONS = {
  "Select words": [
    ...move("left", "ArrowLeft", (_, cursor) => cursor - 1),
    ...move("right", "ArrowRight", (_, cursor) => cursor + 1),
    ...move("up", "ArrowUp", byLine(-1)),
    ...move("down", "ArrowDown", byLine(1)),
    ...move("sentence-start", "Home", ({ assignment }, cursor) => assignment.document.sentence_starts.findLast((start) => start < cursor) ?? 0),
    ...move("sentence-end", "End", ({ assignment }, cursor) => (assignment.document.sentence_starts.find((start) => start > cursor + 1) ?? Infinity) - 1),
    command("jump", ["Space"], "Jump", "Jump to a word: its first letter, then its label", () => show({ jump: { extend: false, letter: null, page: 0 } })),
    command("jump-extend", ["Shift+Space"], "", "Extend the selection by a jump", () => show({ jump: { extend: true, letter: null, page: 0 } })),
    command("fragment", ["+"], "Add fragment", "Start another fragment (or Ctrl+click)",
      ({ selection, addingFragment }) => selection.length && show({ addingFragment: !addingFragment }), "edit"),
    command("drop-fragment", ["Backspace"], "Drop fragment", "Drop the fragment selected last", ({ selection }) => selection.length > 1 && { type: "dropFragment" }, "edit"),
    command("reuse", ["="], "Whole nugget", "Select the whole nugget that this word is in", (state) => marksAtCursor(state).length && { type: "reuse" }, "edit"),
    command("open", ["Enter"], "Open its label", "Focus the label on the selected word (or double-click)", (state) => marksAtCursor(state).length && { type: "open" }, "edit"),
    command("back", ["Escape"], "Let go", "Let go of the selection, then of the focus", () => ({ type: "back" })),
  ],
  Review: [
    command("apply", ["Enter"], "Apply correction", "Apply the correction",
      (state) => canEdit(state) && !state.selection.length && currentItem(state)?.kind === "correction" && { type: "applyCorrection" }, "decide"),
    command("dispute", ["Shift+D"], "Dispute", "Dispute the correction",
      (state) => may(state, "dispute") && currentItem(state)?.kind === "correction" && { type: "dispute" }, "decide"),
    command("minor", ["-"], "Minor", "Mark the conflict as minor: corrected, not counted",
      (state) => may(state, "minor") && currentItem(state)?.kind === "conflict" && { type: "toggleMinor" }, "decide"),
    command("next-item", ["Shift+N"], "Next", "Next conflict, comment or choice", (state) => reviewItems(state).length && { type: "stepItem", by: 1 }),
    command("previous-item", ["Shift+B"], "Back", "Previous one", (state) => reviewItems(state).length && { type: "stepItem", by: -1 }),
    command("comment", ["Shift+C"], "Comment", "Comment on the selected words, or on what is in focus", (state) => may(state, "comment") &&
      ask(state, `Comment on ${state.selection.length ? "these words" : state.focus?.role ?? (state.focus ? "this event" : "the document")}`, { type: "comment" }), "edit"),
    command("override", ["Shift+V"], "Override", "Submit with the other outcome, and say why", (state) => {
      if (!may(state, "override")) return null;
      if (!isChecked(state)) return refuse("The conflicts are still being counted, so the outcome is not known yet.");
      const outcome = outcomeByRule(state) === "accepted" ? "returned" : "accepted";
      return ask(state, `Why should it be ${outcome} all the same?`, { type: "submit", outcome });
    }),
  ],
  Label: [
    command("accept", ["Enter"], "Accept", "Accept the suggestion and go to the next", (state) => editable(state) && focusedRow(state)?.suggested && { type: "accept" }, "decide"),
    command("reject", ["Delete", "Backspace"], "Reject", "Reject the suggestion",
      (state) => editable(state) && focusedRow(state)?.suggested && !state.focus?.argument && { type: "remove" }, "decide"),
    command("likely", [";"], "Likeliest type", "New event of the type that the model expects", (state) => {
      const [guess] = likelyTypes(state, selectedWords(state));
      return canEdit(state) && guess && { type: "takeLikelyType", eventType: guess.type };
    }),
    command("types", ["Shift+T"], "Search…", "Choose a type by its name", (state) => {
      const letters = letterOffers(state);
      return letters && pick(letters.title, letters.offers);
    }),
    command("link", ["Shift+L"], "Link under…", "Make this event a sub-event of another", (state) => editable(state) && !state.focus?.argument && { type: "listPlaces" }, "edit"),
    command("move", ["Shift+M"], "Move…", "Move the argument to another role or event", (state) => editable(state) && state.focus?.argument && { type: "listPlaces" }, "edit"),
    command("delete", ["Delete", "Backspace"], "Delete", "Delete the event or argument; unlink the sub-event",
      (state) => editable(state) && (state.focus?.argument || !(state.focus?.role || focusedRow(state)?.suggested)) && { type: "remove" }, "edit"),
    command("delete-selected", ["Delete", "Backspace"], "", "", (state) =>
      canEdit(state) && marksAtCursor(state).length && refuse("Delete acts on what is in focus. Press Enter first, to open the label on this word.")),
    command("undo", ["Ctrl+Z"], "Undo", "Undo", (state) => canEdit(state) && state.past.length && { type: "undo" }),
    command("redo", ["Ctrl+Shift+Z", "Ctrl+Y"], "Redo", "Redo", (state) => canEdit(state) && state.future.length && { type: "redo" }),
  ],
  "Reshape the trigger or argument in focus": [
    resize("grow-start", "(", "+ start", "Take in the word before", "start", true),
    resize("shrink-start", ")", "− start", "Drop the first word", "start", false),
    resize("shrink-end", "<", "− end", "Drop the last word", "end", false),
    resize("grow-end", ">", "+ end", "Take in the word after", "end", true),
    command("replace", ["Shift+R"], "Replace", "Replace its words with the selection",
      (state) => canEdit(state) && state.selection.length && focusedWords(state) && { type: "setWords", offsets: selectedWords(state) }, "edit"),
    command("append", ["Shift+A"], "Append", "Append the selection as a fragment", (state) => {
      const words = canEdit(state) && state.selection.length && focusedWords(state);
      return words && { type: "setWords", offsets: joined([words, selectedWords(state)]) };
    }, "edit"),
    command("reorder", ["Shift+O"], "Reorder", "Put another fragment first", (state) => {
      const options = fragmentOptions(state, editable(state) || [], (fragment, others) => [...fragment, ...others]).slice(1);
      return options.length > 1 ? pick("Put first…", options) : options[0]?.action;
    }, "edit"),
    command("cut", ["Shift+X"], "Remove fragment…", "Remove a fragment", (state) => {
      const words = editable(state) || [];
      return fragmentsOf(words).length > 1 && pick("Remove…", fragmentOptions(state, words, (_, others) => others));
    }, "edit"),
  ],
  "Move the focus": [
    command("next-event", ["]", "Shift+J"], "", "Next event", () => ({ type: "stepEvent", by: 1 })),
    command("previous-event", ["[", "Shift+K"], "", "Previous event", () => ({ type: "stepEvent", by: -1 })),
    command("next-argument", ["."], "", "Next argument", ({ focus }) => focus && { type: "stepArgument", by: 1 }),
    command("previous-argument", [","], "", "Previous argument", ({ focus }) => focus && { type: "stepArgument", by: -1 }),
    command("descend", ["Enter"], "Open sub-event", "Go into the sub-event",
      ({ focus, selection }) => !selection.length && focus?.argument?.event_id && { type: "focus", focus: { event: focus.argument.event_id } }, "edit"),
    command("next-suggestion", ["Enter"], "Next suggestion", "Next suggestion", (state) =>
      canEdit(state) && !state.selection.length && !focusedRow(state)?.suggested && outline(state).pending.length && { type: "stepSuggestion" }, "decide"),
    command("problem", ["Shift+P"], "Problems", "Next problem", () => ({ type: "stepProblem" })),
  ],
  "Get help, and finish": [
    command("guidelines", ["Shift+G"], "Guidelines", "Guidelines, at the type or role in focus", (state) => !state.lesson && toggle(state, "guidelines")),
    command("examples", ["Shift+H"], "Examples", "How was this labelled before?", (state) => !state.lesson && toggle(state, "examples")),
    command("ask", ["Shift+Q"], "Ask", "Ask the directors about the selected words", (state) => may(state, "ask") &&
      ask(state, "Your question to the directors", { type: "ask", offsets: wordsInHand(state) ?? [] })),
    command("skip", ["Shift+S"], "Skip", "Skip an unusable document", (state) => may(state, "skip") && ask(state, "Why can this document not be labelled?", { type: "skip" })),
    command("submit", ["Ctrl+Enter"], "Submit", "Submit, and open the next document", (state) => {
      if (!may(state, "submit") || state.save.status === "closed") return null;
      const unsettled = openItems(state, "choice");
      if (unsettled) return refuse(`${counted(unsettled, "event")} still to settle. Shift+N goes to the next.`);
      const warning = unfinished(state);
      return warning ? pick(warning, [{ label: "Submit anyway", action: { type: "submit" } }, { label: "Keep working", action: show({}) }]) : { type: "submit" };
    }),
    command("next", ["Ctrl+Enter"], "Next document", "", (state) => (!canEdit(state) || state.save.status === "closed") && { type: "next" }),
    command("withdraw", ["Shift+W"], "Withdraw", "Take back the last submission", (state) => {
      const id = may(state, "withdraw") ? state.assignment.id : state.previous?.withdrawable && state.previous.id;
      return id && { type: "withdraw", id };
    }),
    command("keys", ["?"], "Keys", "This sheet", ({ keySheet }) => show({ keySheet: !keySheet })),
  ],
};

export const COMMANDS = Object.values(SECTIONS).flat();

const BY_ID = new Map(COMMANDS.map((command) => [command.id, command]));
const BY_KEY = new Map(COMMANDS.flatMap(({ keys }) => keys).map((key) => [key, COMMANDS.filter(({ keys }) => keys.includes(key))]));

/** @param {string} id */
export const commandOf = (id) => /** @type {Command} */ (BY_ID.get(id));

/** @param {string} key */
export const commandsOn = (key) => BY_KEY.get(key) ?? [];
