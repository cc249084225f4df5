// From a key to an action.
import { needsTypeAhead } from "../model/schema.js";
import { matching } from "../model/search.js";
import { canEdit } from "../state/reducer.js";
import { commandOf, commandsOn } from "./commands.js";
import { digitOffers, letterOffers, pick, refuse } from "./offers.js";

/** What a US keyboard has, without and with Shift, where other alphabets have more letters. @type {Record<string, string>} */
const SIGNS = { BracketLeft: "[{", BracketRight: "]}", Semicolon: ";:", Comma: ",<", Period: ".>" };

/** A letter of another alphabet counts as the key that a US keyboard has in its place. @param {KeyboardEvent} event */
const latinKey = ({ key, code, shiftKey }) =>
  (/^(?!\p{Script=Latin})[\p{L}\p{M}]$/u.test(key) && (/^Key(.)$/.exec(code)?.[1] ?? SIGNS[code]?.[Number(shiftKey)])) || key;

/**
 * The key as the command table names it: "p", "Shift+P", "Ctrl+Z", "?". Caps Lock changes nothing, Cmd counts as Ctrl,
 * and a sign counts as itself whichever modifiers the keyboard's layout needs for it.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  const { shiftKey, altKey } = event;
  const key = latinKey(event);
  const control = (event.ctrlKey && !altKey) || event.metaKey;
  if (/^[^a-z\d ]$/i.test(key) && !control) return key;
  const modifiers = `${control ? "Ctrl+" : ""}${altKey ? "Alt+" : ""}${shiftKey && !/^\d$/.test(key) ? "Shift+" : ""}`;
  return modifiers + (key === " " ? "Space" : key.length > 1 ? key : modifiers ? key.toUpperCase() : key.toLowerCase());
}

/** @param {State} state @param {string} key */
function schemaAction(state, key) {
  const isDigit = /\d/.test(key);
  const group = isDigit ? digitOffers(state) : letterOffers(state);
  const offer = group?.offers.find((offer) => offer.key === key);
  if (offer) return offer.action;
  if (!canEdit(state)) return refuse("This work is read-only.");
  if (!group) return refuse(isDigit ? "A digit fills a role of the event in focus. Put an event in focus first." : "Select words first: a letter makes them a new event.");
  if (!isDigit && needsTypeAhead(state.schema)) return pick(group.title, group.offers, key);
  return refuse(`“${key}” is no choice here. ${group.title}: ${group.offers.map(({ key, label }) => `${key ?? ""} ${label}`).join(", ") || "none"}.`);
}

/** What a key does in the text and on the cards, if anything. @param {State} state @param {string} key @param {Geometry} [geometry] @returns {Action | null} */
export function keyAction(state, key, geometry) {
  if (/^[a-z\d]$/.test(key)) return schemaAction(state, key);
  for (const command of commandsOn(key)) {
    const action = command.action(state, geometry);
    if (action) return action;
  }
  return null;
}

/** What a key does while a list is open. Other keys go to its search field. @param {Picker} picker @param {string} key @returns {Action | null} */
export function pickerAction(picker, key) {
  const options = matching(picker);
  const by = { ArrowDown: 1, ArrowUp: options.length - 1 }[key];
  if (by !== undefined) return { type: "set", changes: { picker: { ...picker, index: (picker.index + by) % options.length || 0 } } };
  if (key === "Enter") return options[picker.index]?.action ?? null;
  if (key === "Escape") return { type: "back" };
  return (!picker.query && /^[1-9]$/.test(key) && options[Number(key) - 1]?.action) || null;
}

/** @param {State} state @param {KeyboardEvent} event @param {Geometry} [geometry] @returns {Action | null} */
export function onKey(state, event, geometry) {
  const key = keyName(event);
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.isComposing || state.rival) return null;
  if (state.keySheet) return key === "?" ? keyAction(state, key) : null;
  // A key held down must not decide suggestion after suggestion, or submit a document unseen.
  const decides = !target.matches("input") ? /Enter|Delete|Backspace|^\d$/ : state.picker?.query === "" ? /Enter|^\d$/ : /Enter/;
  if (event.repeat && decides.test(key)) return { type: "set", changes: {} };
  if (["Enter", "Space"].includes(key) && target.matches("button, a, summary")) return null;
  if (state.picker) return pickerAction(state.picker, key);
  if (state.prompt) return key === "Escape" ? { type: "back" } : null;
  if (state.jump && [...event.key].length === 1 && !key.startsWith("Ctrl+")) return { type: "jumpKey", key: event.key, latin: latinKey(event).toLowerCase() };
  // A panel that has the keyboard scrolls as any page does.
  if (/^(Arrow|Home|End)/.test(key) && target.closest(".panel")) return null;
  return keyAction(state, key, geometry);
}

/** The one key that works while no document is open. @param {Idle | null} idle @param {KeyboardEvent} event @returns {Action | null} */
export const idleAction = (idle, event) =>
  (idle?.previous?.withdrawable && commandOf("withdraw").keys.includes(keyName(event)) ? { type: "withdraw", id: idle.previous.id } : null);
