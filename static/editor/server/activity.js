const IDLE_MS = 60000;

/** Counts the time during which the tab is visible and there was input within the last minute. */
export class Activity {
  #counted = 0;
  #since = performance.now();
  #lastInput = performance.now();
  #visible = !document.hidden;

  constructor() {
    const input = () => {
      this.#settle();
      this.#lastInput = performance.now();
    };
    for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) addEventListener(type, input, { passive: true, capture: true });
    document.addEventListener("visibilitychange", () => {
      this.#settle();
      this.#visible = !document.hidden;
    });
  }

  #settle() {
    const now = performance.now();
    if (this.#visible) this.#counted += Math.max(0, Math.min(now, this.#lastInput + IDLE_MS) - this.#since);
    this.#since = now;
  }

  /** The seconds counted so far, which are then forgotten. */
  take() {
    this.#settle();
    const seconds = Math.round(this.#counted) / 1000;
    this.#counted = 0;
    return seconds;
  }

  /** Count again seconds that never reached the server. @param {number} seconds */
  giveBack(seconds) {
    this.#counted += seconds * 1000;
  }
}
