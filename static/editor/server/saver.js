// Saving one assignment behind the person's edits.
// One save is under way at a time, and one without an answer is repeated as it was, so none can overtake another.
import { cleanWork, sameWork } from "../model/work.js";
import { Backups } from "./backups.js";
import { call, Failure, randomName } from "./http.js";

const DELAY_MS = 250;
const RETRY_MS = 2000;

export class Saver {
  /** The save that has no answer yet. @type {{work: Work, save_id: string, active_seconds: number} | null} */
  #sent = null;
  /** @type {Promise<boolean> | null} */
  #running = null;
  /** The backup of another tab that is on offer as the rival version. @type {string | null} */
  #offered = null;
  /** The server's draft during a clash. Until the person chooses, the backup must not seem to build on it. @type {Assignment | null} */
  #rivalDraft = null;
  #timer = 0;
  #clashing = false;
  /** Whether the newest edit is in the browser's storage. */
  kept = true;

  /** @param {Boot} boot @param {Assignment} assignment @param {import("./activity.js").Activity} activity @param {(changes: Partial<State>) => void} tell */
  constructor(boot, assignment, activity, tell) {
    this.path = `assignments/${assignment.id}/`;
    this.schemaVersion = assignment.schema_version;
    this.version = assignment.version;
    this.saved = this.work = cleanWork(assignment);
    this.backups = new Backups(boot, assignment);
    this.activity = activity;
    this.tell = tell;
  }

  get dirty() {
    return !!this.#sent || this.#clashing || !sameWork(this.work, this.saved);
  }

  /** Unsaved work left by a closed tab: to go on with if it builds on the server's, or else a rival to choose against. */
  recover() {
    for (const [name, { version, schema, work, sent }] of this.backups.others()) {
      if (sameWork(work, this.work)) {
        if (!this.dirty) this.backups.drop(name);
        continue;
      }
      const follows = !this.dirty && (version === this.version || (!!sent && sameWork(sent, this.saved)));
      this.#offered = name;
      this.#clashing = !follows;
      if (follows) this.schemaVersion = schema;
      return { work, follows };
    }
    return null;
  }

  /** @param {Work} work @param {boolean} [chosen] the person has just settled a clash */
  change(work, chosen) {
    this.work = work;
    if (chosen) {
      if (this.#rivalDraft) this.#buildOn(this.#rivalDraft);
      this.#clashing = false;
      this.#rivalDraft = null;
    }
    this.#backUp();
    if (this.#offered && this.kept) this.backups.drop(this.#offered);
    this.#offered = null;
    this.#later(DELAY_MS);
  }

  /** Save now. @returns {Promise<boolean>} whether the server holds the newest work */
  flush() {
    clearTimeout(this.#timer);
    this.#running ??= this.#saveAll().finally(() => { this.#running = null; });
    return this.#running;
  }

  /** Look for another tab's version although nothing here has changed, by saving what is already saved. */
  compare() {
    this.#pending();
    return this.flush();
  }

  /** The save to send: the one that has no answer yet, or else a new one. */
  #pending() {
    return this.#sent ??= { work: this.work, save_id: randomName() + randomName(), active_seconds: this.activity.take() };
  }

  /** @param {number} delay */
  #later(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  #backUp() {
    if (this.dirty) this.kept = this.backups.write({ version: this.version, schema: this.schemaVersion, work: this.work, sent: this.#sent?.work ?? null });
    else this.backups.drop();
  }

  /** @param {SaveStatus} status */
  #report(status, detail = "") {
    this.tell({ save: { status, detail } });
    return status === "saved";
  }

  async #saveAll() {
    while (this.dirty) {
      if (this.#clashing) return this.#report("clash");
      try {
        await this.#saveOnce();
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        // A refusal of the work itself waits for the next edit. Any other may end by itself, as when the right person logs in again.
        if (error.status !== 400 && error.status !== 409) this.#later(RETRY_MS);
        if (error.passing) return this.#report(error.loggedOut ? "logged-out" : "offline", this.kept ? "This browser keeps them until then." : "Keep this tab open.");
        return this.#report(error.status === 400 ? "refused" : "closed", error.message);
      }
    }
    return this.#report("saved");
  }

  async #saveOnce() {
    const { work, ...rest } = this.#pending();
    this.#backUp();
    try {
      ({ version: this.version } = await call("PUT", `${this.path}draft/`, { version: this.version, schema_version: this.schemaVersion, ...work, ...rest }));
      this.saved = work;
      this.#sent = null;
    } catch (error) {
      if (!(error instanceof Failure) || error.passing) throw error;
      this.activity.giveBack(rest.active_seconds);
      this.#sent = null;
      if (error.status === 409) await this.#meetRival(error);
      else if (work === this.work) throw error;
    } finally {
      this.#backUp();
    }
  }

  /** @param {Failure} refusal */
  async #meetRival(refusal) {
    /** @type {Assignment} */
    const theirs = await call("GET", this.path);
    if (!theirs.actions.includes("save") || theirs.version === this.version) throw refusal;
    const rival = cleanWork(theirs);
    if (sameWork(rival, this.work) || sameWork(rival, this.saved)) return this.#buildOn(theirs);
    this.#clashing = true;
    this.#rivalDraft = theirs;
    this.tell({ rival });
  }

  /** @param {Assignment} draft */
  #buildOn(draft) {
    this.version = draft.version;
    this.saved = cleanWork(draft);
  }
}
