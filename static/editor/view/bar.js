// The action bar: three rows that always show what the digits, the letters and the other keys would do now.
import { COMMANDS } from "../input/commands.js";
import { digitOffers, letterOffers } from "../input/offers.js";
import { likelyTypes } from "../model/completions.js";
import { percent } from "../model/labels.js";
import { quoted } from "../model/nuggets.js";
import { focusedRow } from "../model/outline.js";
import { currentItem } from "../model/review.js";
import { needsTypeAhead, typeOf } from "../model/schema.js";
import { canEdit } from "../state/reducer.js";
import { jumpTargets, selectedWords, wordsInHand } from "../state/selection.js";
import { commandButton, kbd, local, offerButton } from "./buttons.js";
import { h } from "./dom.js";

const MOST_UNKEYED_OFFERS = 6;

/** @param {string} title @param {Children} content */
const row = (title, content) => h("div.choices", { role: "group", "aria-label": title }, h("span.caption", { title }, title), content);

/** @param {Children[]} parts */
const hint = (...parts) => h("span.hint", null, parts);

/** @param {State} state @param {Command["bar"]} bar */
const buttons = (state, bar) => COMMANDS.filter((command) => command.bar === bar).flatMap(({ id }) =>
  commandButton(state, id, { class: bar === "decide" ? "offer" : "quiet", pressed: id === "fragment" ? state.addingFragment : undefined }) ?? []);

/** @param {State} state */
function firstRow(state) {
  if (state.jump) {
    return row("Jump", state.jump.letter
      ? hint("Type the label over the word.", jumpTargets(state).more && [" ", kbd("Space"), " labels other words."])
      : hint("Type the first letter of the word."));
  }
  if (state.addingFragment) return row("Add fragment", hint("Click, jump or move to the first word of the next fragment."));
  const digits = (state.selection.length || currentItem(state)?.choice) && canEdit(state) && digitOffers(state);
  if (digits) return row(digits.title, digits.offers.length ? digits.offers.map(offerButton) : hint("This type has no roles."));
  const decisions = buttons(state, "decide");
  if (decisions.length) return row("Decide", decisions);
  if (state.selection.length) return row("Role", hint("To make these words an argument, put its event in focus: click its code or card, or press ", kbd("]"), "."));
  const purpose = !canEdit(state) ? "" : focusedRow(state) ? " for an argument or a new trigger" : " for a trigger";
  return row("Select", hint(`Click or drag over words${purpose}, use the arrows, or jump with `, kbd("Space"), local(". Ctrl+click adds a fragment.")));
}

/** @param {State} state */
function secondRow(state) {
  const letters = letterOffers(state);
  if (!letters) return row("Focus", hint("Click a code or a card. ", kbd("["), " and ", kbd("]"), " step through events, ", kbd(","), " and ", kbd("."), " through arguments."));
  if (!needsTypeAhead(state.schema)) return row(letters.title, letters.offers.map(offerButton));
  const used = new Set(state.work.events.flatMap((event) => [event.event_type, ...event.arguments.map(({ nugget_type }) => nugget_type)]));
  const rank = (/** @type {Offer} */ { current, key, action }) => (current ? 0 : key ? 1 : used.has(action.eventType ?? action.filler) ? 2 : 3);
  return row(letters.title, [
    commandButton(state, "types", { class: "offer", label: "Type its name…" }),
    letters.offers.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_UNKEYED_OFFERS).map(offerButton),
  ]);
}

/** @param {State} state */
function thirdRow(state) {
  const words = wordsInHand(state);
  const [guess] = likelyTypes(state, selectedWords(state));
  // It comes last, so that no button moves when the model answers.
  const likely = guess && commandButton(state, "likely", { class: "offer likely", label: `As a trigger: ${typeOf(state.schema, guess.type).name} ${percent(guess.confidence)}` });
  return row(words ? quoted(state.assignment.document, words) : "Document", [buttons(state, "edit"), commandButton(state, words ? "back" : "jump"), likely]);
}

/** @param {State} state */
export const barView = (state) => h("footer.bar", { id: "bar" }, firstRow(state), secondRow(state), thirdRow(state));
