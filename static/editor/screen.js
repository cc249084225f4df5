// Joins a session to the page: input becomes actions, and each new state is drawn at once.
import { idleAction, onKey } from "./input/keyboard.js";
import { watchPointer } from "./input/pointer.js";
import { phrase } from "./model/nuggets.js";
import { focusedRow } from "./model/outline.js";
import { selectedWords } from "./state/selection.js";
import { actionAt, patch } from "./view/dom.js";
import { measure } from "./view/geometry.js";
import { idleView, pageView } from "./view/page.js";

export class Screen {
  /** @type {State | null} */
  #state = null;
  /** @type {Idle | null} */
  #idle = null;
  /** @type {Geometry | undefined} */
  #geometry;
  /** Whether a row of types is too long for the window, by its text. @type {Map<string | null, boolean>} */
  #crowded = new Map();
  #resizes = new ResizeObserver(([{ target }]) => target.getBoundingClientRect().width === this.#geometry?.width || this.#remeasure());

  /** @param {HTMLElement} root @param {Boot} boot @param {Dispatch} dispatch */
  constructor(root, boot, dispatch) {
    this.root = root;
    this.boot = boot;
    root.replaceChildren();
    watchPointer(root, () => this.#geometry, () => this.#state, dispatch);
    addEventListener("keydown", (event) => {
      const action = this.#state ? onKey(this.#state, event, this.#geometry) : idleAction(this.#idle, event);
      if (!action) return;
      event.preventDefault();
      dispatch(action);
      if (action.type === "moveTo" || action.type === "jumpKey") this.#find("#text")?.focus({ preventScroll: true });
    });
    root.addEventListener("click", (event) => {
      const target = /** @type {Element} */ (event.target);
      const action = target.closest("a") ? undefined : actionAt(target);
      // The second half of a double click must not submit or pass over what the first half opened.
      if (action && !(event.detail > 1 && target.closest(".topbar .primary"))) dispatch(action);
    });
    root.addEventListener("input", ({ target }) => {
      const { picker, prompt } = this.#state ?? {};
      const { value } = /** @type {HTMLInputElement} */ (target);
      dispatch({ type: "set", changes: picker ? { picker: { ...picker, query: value, index: 0 } } : { prompt: prompt && { ...prompt, text: value } } });
    });
    root.addEventListener("submit", (event) => {
      event.preventDefault();
      const prompt = this.#state?.prompt;
      if (prompt) dispatch({ ...prompt.action, text: prompt.text.trim(), asked: prompt });
    });
    root.addEventListener("close", () => dispatch({ type: "set", changes: { keySheet: false } }), true);
    addEventListener("resize", () => {
      this.#crowded.clear();
      this.#fitTypes();
    });
    addEventListener("copy", (event) => {
      if (!this.#state?.selection.length || getSelection()?.toString()) return;
      event.preventDefault();
      event.clipboardData?.setData("text/plain", phrase(this.#state.assignment.document, selectedWords(this.#state)));
    });
  }

  /** @param {Idle} idle */
  drawIdle(idle) {
    this.#state = null;
    this.#idle = idle;
    document.title = this.boot.project.name;
    patch(this.root, idleView(idle, this.boot));
  }

  /** @param {State} state */
  draw(state) {
    const before = this.#state;
    const fresh = state.assignment.document !== before?.assignment.document;
    this.#state = state;
    if (fresh) this.#geometry = undefined;
    patch(this.root, pageView(state, this.boot, this.#geometry));
    if (fresh) {
      document.title = `${state.assignment.document.title || state.assignment.document.doc_id} · ${this.boot.project.name}`;
      this.#resizes.disconnect();
      this.#resizes.observe(/** @type {HTMLElement} */ (this.#find("#words")));
      this.#remeasure();
    }
    this.#fitTypes();
    this.#placeKeyboard();
    this.#reveal(state, fresh ? null : before);
  }

  /** @param {string} selector @returns {HTMLElement | null} */
  #find = (selector) => this.root.querySelector(selector);

  #remeasure() {
    const words = this.#find("#words");
    if (!words || !this.#state) return;
    this.#geometry = measure(words);
    patch(this.root, pageView(this.#state, this.boot, this.#geometry));
  }

  /** Whether the types' names fit depends on the schema and on the computer's font, so each row is measured, once. */
  #fitTypes() {
    const row = this.#find("#bar")?.children[1];
    if (!row) return;
    const text = row.textContent;
    if (!this.#crowded.has(text)) {
      row.classList.remove("crowded");
      this.#crowded.set(text, row.scrollWidth > row.clientWidth);
    }
    row.classList.toggle("crowded", this.#crowded.get(text));
  }

  /** The keyboard goes to whatever is being asked, and back to the text when its holder goes. */
  #placeKeyboard() {
    const { picker, prompt, keySheet, rival } = /** @type {State} */ (this.#state);
    const asking = keySheet || rival ? this.#find("dialog") : picker || prompt ? this.#find(".popup input") : null;
    if (asking instanceof HTMLDialogElement) {
      if (!asking.open) asking.showModal();
    } else if (asking instanceof HTMLInputElement) {
      if (document.activeElement?.closest(".popup")) return;
      asking.focus();
      asking.setSelectionRange(asking.value.length, asking.value.length);
    } else if (document.activeElement === document.body) this.#find("#text")?.focus({ preventScroll: true });
  }

  /** Scroll whatever the last step moved to into view. @param {State} state @param {State | null} before */
  #reveal(state, before) {
    /** @param {string} selector */
    const reveal = (selector) => this.#find(selector)?.scrollIntoView({ block: "nearest" });
    /** @param {(keyof State)[]} keys */
    const changed = (...keys) => keys.some((key) => state[key] !== before?.[key]);
    // Words under the pointer stay where they are.
    if (changed("cursor") && !this.#find("#words")?.matches(":active")) reveal(`[data-token="${state.cursor}"]`);
    if (changed("focus", "panel", "examples", "picker", "prompt", "check", "completions")) reveal(".event.focused");
    if (changed("focus")) reveal(".event.focused .held");
    if (changed("item")) reveal(".item.current");
    if (changed("picker")) reveal("[aria-selected=true]");
    if (state.panel === "guidelines" && changed("focus", "panel", "guidelines", "fullGuidelines")) this.#openTopic(state);
  }

  /** @param {State} state */
  #openTopic(state) {
    const type = focusedRow(state)?.event.event_type;
    const topics = [...this.root.querySelectorAll("[data-topic]")];
    const heading = [`${type}.${state.focus?.role}`, type].map((topic) => topics.find((node) => node.getAttribute("data-topic") === topic)).find(Boolean);
    heading?.scrollIntoView({ block: "start" });
  }
}
