import { commandOf } from "../input/commands.js";
import { h } from "./dom.js";

export const CONTROL = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl+";

/** @param {string | undefined} key */
export const kbd = (key) => key && h("kbd", null, key.replace("Ctrl+", CONTROL).replace("Shift+", "⇧").replace("Enter", "↵").replace("Backspace", "⌫").replace("Delete", "Del").replace("Escape", "Esc"));

/** A command's button, with its key. @param {State} state @param {string} id @param {{class?: string, label?: string, always?: boolean, id?: string, pressed?: boolean}} [options] */
export function commandButton(state, id, options = {}) {
  const command = commandOf(id);
  const action = command.action(state);
  if (!action && !options.always) return null;
  return h("button.small", {
    key: id, id: options.id, class: options.class ?? "quiet", "data-command": id, title: command.help, action: action || undefined, disabled: !action,
    "aria-pressed": options.pressed?.toString(),
  }, options.label ?? command.label, kbd(command.keys[0]));
}

/** @param {Offer} offer */
export const offerButton = ({ label, key, detail, action, current, hue }) =>
  h("button.small.offer", { class: hue !== undefined && `hue-${hue}${detail ? " coded" : ""}`, action, title: detail ? `${label}: ${detail}` : null, "data-offer": action.eventType ?? action.filler ?? action.role, "aria-pressed": current?.toString() },
    kbd(key), h("span", null, label), detail && h("small", null, detail));
