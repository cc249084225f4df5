// What is on the page for a moment: a list to pick from, a line to type, the sheet of keys, two clashing versions.
import { SECTIONS } from "../input/commands.js";
import { digitFor, show } from "../input/offers.js";
import { counted } from "../model/labels.js";
import { matching } from "../model/search.js";
import { findEvent } from "../model/work.js";
import { kbd, local } from "./buttons.js";
import { h } from "./dom.js";
import { versionView } from "./review.js";

/** Keys that no single command stands for. @type {Record<string, [string[], string][]>} */
const GESTURES = {
  "Select words": [[["←", "→", "↑", "↓"], "Select a word; with Shift, extend"], [["Home", "End"], "Start or end of the sentence"]],
  Label: [
    [["a–z"], "With words selected: a new event. Without: retype what is in focus"],
    [["1–9"], "With words selected: that role of the event in focus. Without: take its completion, or go to it"],
  ],
  Review: [[["1–9", "0"], "Adjudication: take that version, or none"]],
};

/** @param {Picker} picker */
function pickerView(picker) {
  const options = matching(picker);
  return h("div.popup", { id: "picker", role: "dialog", "aria-label": picker.title },
    h("label", { for: "query" }, picker.title),
    h("input", {
      id: "query", key: picker.title, value: picker.query, autocomplete: "off", spellcheck: "false", placeholder: "Type to narrow, Enter to choose", role: "combobox",
      "aria-expanded": "true", "aria-controls": "options", "aria-activedescendant": options.length ? `option-${picker.index}` : null,
    }),
    h("ul", { id: "options", role: "listbox", "aria-label": picker.title }, options.map(({ label, detail, action }, i) =>
      h("li", { id: `option-${i}`, role: "option", "aria-selected": `${i === picker.index}`, "data-links": action.argument?.event_id, action },
        !picker.query && kbd(digitFor(i)), h("span", null, label), detail && h("small", null, detail)))),
    !options.length && h("p.muted", null, "Nothing matches."));
}

/** @param {Prompt} prompt */
const promptView = ({ title, text, optional }) => h("form.popup", { id: "prompt", "aria-label": title },
  h("label", { for: "answer" }, title),
  h("input", { id: "answer", key: title, value: text, required: !optional, pattern: optional ? null : ".*\\S.*", maxlength: 2000, autocomplete: "off" }),
  h("div.row", null, h("button.small.primary", null, "OK", kbd("Enter")), h("button.small.quiet", { type: "button", action: { type: "back" } }, "Close", kbd("Escape"))));

// Review comes early in the table, where it has first claim on Enter, but is the last thing that a reader needs.
const { Review, ...everyday } = SECTIONS;

const keySheet = h("dialog", { id: "keys", "aria-label": "Keys" },
  h("div.row", null, h("h2", null, "Keys"), h("span.muted", null, kbd("Shift+"), " is Shift, and ", kbd("Enter"), " is Enter."), h("span.spacer"),
    h("button.small", { action: { type: "practise" } }, "Guided exercise"),
    h("button.small", { action: show({ keySheet: false }), autofocus: true }, "Close", kbd("Escape"))),
  h("div.columns", null, Object.entries({ ...everyday, Review }).map(([title, commands]) => h("section", null, h("h3", null, title), h("dl", null,
    [...(GESTURES[title] ?? []), ...commands.filter(({ help }) => help).map(({ keys, help }) => /** @type {const} */ ([keys, help]))]
      .map(([keys, help]) => h("div", null, h("dt", null, keys.map(kbd)), h("dd", null, local(help)))))))));

/** @param {State} state @param {Work} rival */
function clashView(state, rival) {
  /** @param {string} id @param {string} title @param {Work} keep @param {Work} other */
  const side = (id, title, keep, other) => {
    const own = keep.events.filter((event) => JSON.stringify(event) !== JSON.stringify(findEvent(other.events, event.id)));
    return h("section.stack", { id },
      h("h3", null, title),
      h("p.muted", null, [counted(keep.events.length, "event"), keep.comments.length && counted(keep.comments.length, "comment")].filter(Boolean).join(", "),
        own.length ? ". These differ from the other version:" : ", and none that the other version lacks."),
      own.map((event) => versionView(state, event, [findEvent(other.events, event.id)])),
      h("button.primary", { action: { type: "resolveClash", keep, other } }, "Keep this version"));
  };
  return h("dialog", { id: "clash", "aria-label": "Two versions", closedby: "none" },
    h("h2", { tabindex: -1, autofocus: true }, "This document was also changed in another tab"),
    h("p", null, "Nothing has been overwritten. Choose the version to go on with; Undo then brings back the other."),
    h("div.versions", null, side("mine", "In this tab", state.work, rival), side("theirs", "From the other tab", rival, state.work)));
}

/** @param {State} state */
export const questionView = ({ picker, prompt }) => (picker ? pickerView(picker) : prompt && promptView(prompt));

/** @param {State} state */
export const dialogView = (state) => (state.rival ? clashView(state, state.rival) : state.keySheet && keySheet);
