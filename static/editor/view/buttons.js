import { commandOf, commandsOn } from "../input/commands.js";
import { h } from "./dom.js";

const CONTROL = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl+";

/** The text with this computer's name for the Ctrl key. @param {string} text */
export const local = (text) => text.replaceAll("Ctrl+", CONTROL);

/** @param {string | undefined} key */
export const kbd = (key) => key && h("kbd", null, local(key).replace("Shift+", "⇧").replace("Enter", "↵").replace("Backspace", "⌫").replace("Delete", "Del").replace("Escape", "Esc"));

/**
 * A command's button, with its key unless another command has that just now.
 * @param {State} state @param {string} id @param {{class?: string, label?: string, always?: boolean, id?: string, pressed?: boolean}} [options]
 */
export function commandButton(state, id, options = {}) {
  const command = commandOf(id);
  const action = command.action(state);
  if (!action && !options.always) return null;
  const [key] = command.keys;
  const taken = commandsOn(key).find((other) => other === command || other.action(state)) !== command;
  return h("button.small", {
    key: id, id: options.id, class: options.class ?? "quiet", "data-command": id, title: local(command.help), action: action || undefined, disabled: !action,
    "aria-pressed": options.pressed?.toString(),
  }, options.label ?? command.label, !taken && kbd(key));
}

/** @param {Offer} offer */
export const offerButton = ({ label, key, detail, action, current, hue }) =>
  h("button.small.offer", { class: hue !== undefined && `hue-${hue}${detail ? " coded" : ""}`, action, title: detail ? `${label}: ${detail}` : null, "data-offer": action.eventType ?? action.filler ?? action.role, "aria-pressed": current?.toString() },
    kbd(key), h("span", null, label), detail && h("small", null, detail));
