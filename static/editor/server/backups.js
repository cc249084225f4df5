// Edits that the server has not confirmed, kept in the browser. Each tab writes under a name of its own.
import { randomName } from "./http.js";

export class Backups {
  /** @param {Boot} boot @param {Assignment} assignment */
  constructor({ user, project }, { id, document }) {
    this.prefix = `sciannot ${JSON.stringify([user.id, project.slug, id, document.doc_id])} `;
    this.own = this.prefix + randomName();
  }

  /** What other tabs, open or closed, have left. @returns {[string, Backup][]} */
  others() {
    return stored((storage) => Object.keys(storage)
      .filter((name) => name.startsWith(this.prefix) && name !== this.own)
      .map((name) => /** @type {[string, Backup]} */ ([name, JSON.parse(storage[name])]))) ?? [];
  }

  /** @param {Backup} backup @returns {boolean} whether it is kept */
  write = (backup) => stored((storage) => (storage.setItem(this.own, JSON.stringify(backup)), true)) ?? false;

  dropOthers() {
    for (const [name] of this.others()) this.drop(name);
  }

  drop = (name = this.own) => stored((storage) => storage.removeItem(name));
}

/** Storage may be full or forbidden. Saving goes on without it. @template T @param {(storage: Storage) => T} use */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
