// One person's sitting: the open assignment, and the hand-overs that lead from one to the next.
import { Exercise } from "./exercise.js";
import { counted, unnumbered } from "./model/labels.js";
import { Screen } from "./screen.js";
import { Activity } from "./server/activity.js";
import { Backups } from "./server/backups.js";
import { call, Failure, randomName } from "./server/http.js";
import { lookups } from "./server/lookups.js";
import { Saver } from "./server/saver.js";
import { canEdit, initialState, reduce } from "./state/reducer.js";

/** @type {Record<string, string>} */
const NOT_DONE = { submit: "Not submitted.", skip: "Not skipped.", withdraw: "Not withdrawn." };

export class Session {
  /** @type {State | null} */
  #state = null;
  /** @type {Saver | null} */
  #saver = null;
  /** The guided exercise, while it has the screen. @type {Exercise | null} */
  #exercise = null;
  /** @type {Previous | null} */
  #previous = null;
  #activity = new Activity();
  #handingOver = false;

  /** @param {HTMLElement} root @param {Boot} boot */
  constructor(root, boot) {
    this.boot = boot;
    this.task = boot.task;
    this.invited = boot.user.first_time && boot.task === "annotate";
    this.screen = new Screen(root, boot, (action) => this.dispatch(action));
    this.lookUp = lookups(boot, (change) => {
      const changes = this.#state ? change(this.#state) : {};
      this.#set(changes);
      // The editor makes no such fault itself.
      if (changes.check?.problems.some(({ rule, role }) => rule === "event_type" || role)) this.#followSchema();
    });
    addEventListener("online", () => this.#saver?.flush());
    document.addEventListener("visibilitychange", () => this.#saver?.flush());
    addEventListener("beforeunload", (event) => {
      if (this.#saver?.dirty && !this.#saver.kept) event.preventDefault();
    });
    if (boot.assignment) this.#open(boot.assignment);
    else this.dispatch({ type: "next" });
  }

  /** @param {Action} action */
  dispatch(action) {
    if (this.#handingOver) return;
    if (this.#exercise && action.type !== "leave") this.screen.draw(this.#exercise.step(action));
    else if (action.type in this.#handOvers) this.#handOver(action);
    else if (action.type in this.#errands) this.#errands[action.type](action);
    else this.#apply(action);
  }

  /** @param {Action} action */
  #apply(action) {
    const before = this.#state;
    if (!before) return;
    const state = this.#state = reduce(before, action);
    const chosen = action.type === "resolveClash";
    if (state.work !== before.work || chosen) {
      this.#saver?.change(state.work, chosen);
      if (state.save.status === "saved" || chosen) this.#state = { ...state, save: { status: "saving", detail: "" } };
    }
    this.#draw();
  }

  /** @param {Partial<State>} changes */
  #set = (changes) => this.#apply({ type: "set", changes });

  #draw() {
    if (!this.#state || this.#exercise) return;
    this.screen.draw(this.#state);
    this.lookUp(this.#state);
  }

  /** @param {Assignment} assignment */
  #open(assignment) {
    const path = `/assignments/${assignment.id}/`;
    if (assignment.schema_version !== this.boot.schema.version && this.boot.assignment !== assignment) return location.assign(path);
    history.replaceState(null, "", path);
    const state = initialState(this.boot.schema, assignment, `n${randomName()}-`);
    const { guidelines = null, fullGuidelines = false, panel = null } = this.#state ?? {};
    this.task = assignment.task;
    this.#state = { ...state, guidelines, fullGuidelines, panel: state.panel ?? (panel === "guidelines" ? panel : null), previous: this.#previous, invited: this.invited };
    this.invited = false;
    this.#activity.take();
    const saver = this.#saver = new Saver(this.boot, assignment, this.#activity, (changes) => saver === this.#saver && this.#set(changes));
    const left = saver.recover();
    if (!canEdit(state)) {
      this.#saver = null;
      if (left) this.#state = { ...this.#state, work: left.work, save: { status: "closed", detail: "This assignment was closed before your last edits were saved." } };
    } else if (left?.follows) {
      this.#apply({ type: "restore", work: left.work });
      if (saver.schemaVersion !== assignment.schema_version) this.#followSchema();
      this.#set({ message: { text: "Edits that had not been saved were recovered from this browser.", refusal: false } });
    } else if (left) this.#set({ rival: left.work, save: { status: "clash", detail: "" } });
    this.#draw();
  }

  /** If the directors have changed the schema, save, which carries the work over, and load the page anew. */
  async #followSchema() {
    const saver = this.#saver;
    const present = saver && await call("GET", saver.path).catch(() => null);
    if (present && present.schema_version !== saver.schemaVersion && await saver.flush() && saver === this.#saver) location.reload();
  }

  /** The assignment has changed elsewhere. Show the rival version or, if it is closed and nothing is unsaved, what became of it. */
  async #catchUp() {
    const saver = this.#saver;
    await saver?.compare();
    if (saver === this.#saver && !saver?.dirty && this.#state?.save.status === "closed") location.reload();
  }

  /** Input is ignored meanwhile. On failure the screen stays as it was, and says why. @param {Action} action */
  async #handOver(action) {
    const previous = this.#previous;
    this.#handingOver = true;
    this.#apply({ type: "show", changes: { busy: true } });
    try {
      const closed = action.type === "next" && this.#state?.save.status === "closed";
      if (this.#saver && !closed && !(await this.#saver.flush())) throw new Failure(0, "The last edits are not saved yet.");
      await this.#handOvers[action.type](action);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // With a new `previous`, the assignment is handed over, and only the way to the next has failed.
      const text = `${(this.#previous === previous && NOT_DONE[action.type]) || ""} ${unnumbered(error.message)}`.trim();
      if (action.type === "withdraw" && error.status === 409 && previous && previous.id === action.id) this.#previous = { ...previous, withdrawable: false };
      if (!this.#state) return this.screen.drawIdle({ title: "That did not work", text, previous: this.#previous });
      this.#set({
        previous: this.#previous,
        message: { text: error.passing ? `${text} Nothing is lost: try again.` : text, refusal: true },
        ...(error.loggedOut && { save: { status: "logged-out", detail: "" } }),
        ...(error.passing && action.asked && { prompt: action.asked }),
        ...(error.status === 400 && action.type === "submit" && this.#state.check.problems.length && { panel: "problems" }),
      });
      if (error.status === 400) this.#followSchema();
      if (error.status === 409 && (action.type === "submit" || action.type === "skip")) this.#catchUp();
    } finally {
      this.#handingOver = false;
      this.#set({ busy: false });
    }
  }

  /** @type {Record<string, (action: Action) => Promise<void>>} */
  #handOvers = {
    next: async () => {
      const project = `projects/${this.boot.project.slug}/`;
      const assignment = await call("POST", `${project}next/`, { task: this.task });
      if (assignment) return this.#open(assignment);
      this.#state = this.#saver = null;
      history.replaceState(null, "", `/${project}work/${this.task}/`);
      const queue = await call("GET", `${project}queue/`);
      this.screen.drawIdle({ title: `Nothing to ${this.task} just now`, text: queue[this.task]?.reason ?? "", previous: this.#previous });
    },

    submit: async ({ outcome, text: reason }) => {
      const { id, task, document } = /** @type {State} */ (this.#state).assignment;
      const active_seconds = this.#activity.take();
      const answer = await call("POST", `assignments/${id}/submit/`, { version: this.#saver?.version, outcome, reason, active_seconds }).catch((error) => {
        this.#activity.giveBack(active_seconds);
        throw error;
      });
      const done = task !== "inspect" ? "Submitted" : `${answer.outcome === "returned" ? "Returned" : "Accepted"} with ${counted(answer.conflicts, "conflict")}`;
      this.#leave({ id, text: `${done}: ${document.title || document.doc_id}`, withdrawable: task === "annotate" && answer.state === "submitted" });
      if (answer.review) this.#open(await call("GET", `assignments/${id}/`));
      else await this.#handOvers.next({ type: "next" });
    },

    skip: async ({ text: reason }) => {
      const { id, document } = /** @type {State} */ (this.#state).assignment;
      await call("POST", `assignments/${id}/skip/`, { reason });
      this.#leave({ id, text: `Skipped: ${document.title || document.doc_id}`, withdrawable: false });
      await this.#handOvers.next({ type: "next" });
    },

    withdraw: async ({ id }) => {
      const assignment = await call("POST", `assignments/${id}/withdraw/`, {});
      this.#previous = null;
      this.#open(assignment);
    },
  };

  /** The assignment is handed over: whatever fails from here on, it must not seem open. @param {Previous} previous */
  #leave(previous) {
    this.#previous = previous;
    this.#state = this.#saver = null;
  }

  /** @type {Record<string, (action: Action) => unknown>} */
  #errands = {
    ask: async ({ text, offsets, asked }) => {
      const id = this.#state?.assignment.id;
      this.#apply({ type: "show", changes: {}, asked });
      try {
        const question = await call("POST", `assignments/${id}/questions/`, { text, offsets });
        const assignment = this.#state?.assignment;
        if (assignment && assignment.id === id) this.#set({ assignment: { ...assignment, questions: [...assignment.questions, question] }, panel: "questions" });
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        const message = { text: `Your question was not sent. ${error.message}`, refusal: true };
        this.#set(this.#state?.assignment.id === id ? { message, prompt: asked } : { message });
      }
    },

    download: () => {
      const { assignment: { document: { doc_id } }, work } = /** @type {State} */ (this.#state);
      const href = URL.createObjectURL(new Blob([JSON.stringify([{ doc_id, ...work }])], { type: "application/json" }));
      Object.assign(document.createElement("a"), { href, download: `${doc_id}.json` }).click();
    },

    discard: () => {
      this.#saver = null;
      new Backups(this.boot, /** @type {State} */ (this.#state).assignment).dropOthers();
      location.reload();
    },

    practise: () => {
      this.#apply({ type: "show", changes: { invited: false, keySheet: false } });
      this.#exercise = new Exercise();
      this.screen.draw(this.#exercise.state);
    },

    leave: () => {
      this.#exercise = null;
      this.#activity.take();
      this.#draw();
    },
  };
}
