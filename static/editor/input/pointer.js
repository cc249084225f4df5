// Selecting with the mouse. Places come from the measured words, so a drag may cross labels, gaps and line ends.
import { tokenAt } from "../view/geometry.js";

/** @param {HTMLElement} root @param {() => Geometry | undefined} measured @param {() => State | null} current @param {Dispatch} dispatch */
export function watchPointer(root, measured, current, dispatch) {
  let dragging = false;

  /** @param {MouseEvent} event */
  function tokenUnder({ clientX, clientY }) {
    const origin = root.querySelector("#words")?.getBoundingClientRect();
    const geometry = measured();
    return origin && geometry && tokenAt(geometry, clientX - origin.left, Math.floor((clientY - origin.top) / geometry.lineHeight));
  }

  /** @param {MouseEvent} event */
  const onWords = (event) => event.button === 0 && !!(/** @type {Element} */ (event.target).closest("#words"));

  root.addEventListener("mousedown", (event) => {
    const token = onWords(event) ? tokenUnder(event) : undefined;
    // Buttons leave the keyboard with the text, where the next key is meant to land.
    if (token !== undefined || /** @type {Element} */ (event.target).closest("button, .label, [role=option]")) event.preventDefault();
    if (token === undefined) return;
    dragging = true;
    dispatch({ type: "select", token, extend: event.shiftKey, fragment: event.ctrlKey || event.metaKey || event.altKey });
    /** @type {HTMLElement} */ (root.querySelector("#text")).focus({ preventScroll: true });
  });

  addEventListener("mousemove", (event) => {
    dragging &&= event.buttons === 1;
    const token = dragging ? tokenUnder(event) : undefined;
    if (token !== undefined && token !== current()?.cursor) dispatch({ type: "select", token, extend: true });
  });

  addEventListener("mouseup", () => { dragging = false; });

  root.addEventListener("dblclick", (event) => {
    if (onWords(event) && !event.shiftKey && !event.ctrlKey && !event.metaKey) dispatch({ type: "open" });
  });
}
