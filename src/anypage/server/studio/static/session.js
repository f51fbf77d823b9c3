// One open page: its history, and saving that survives a reload, a lost server or a second tab.

import { ask, pagePath, sizeOf } from "./server.js";

const RETRY_MS = 1500;
const UNSAVED = "anypage-unsaved:";
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Sends the edits of tabs that closed before the server had them. A live tab holds its lock.
export async function recoverUnsaved() {
  const held = ((await navigator.locks?.query())?.held ?? []).map((lock) => lock.name);
  const renamed = {};
  for (const key of Object.keys(localStorage)) {
    const own = key === sessionStorage.unsavedKey;
    if (!key.startsWith(UNSAVED) || (held.includes(key) && !own)) continue;
    const { name, edit } = JSON.parse(localStorage[key]);
    const saved = await ask("PUT", pagePath(name), edit).catch(() => null);
    if (!saved) continue;
    localStorage.removeItem(key);
    if (own) renamed[name] = saved.name;
  }
  return renamed;
}

export class Session {
  #key = (sessionStorage.unsavedKey = UNSAVED + Math.random());
  #history;
  #place = 0;
  #edits = 0;
  #waiting = null;
  #saving = null;

  // `on` has view(view, change), status(text, bad), renamed(name) and failed(error).
  constructor(view, on) {
    this.view = view;
    this.on = on;
    this.#history = [{ view }];
    navigator.locks?.request(this.#key, () => new Promise(() => {}));
  }

  get canUndo() {
    return this.#place > 0;
  }

  get canRedo() {
    return this.#place < this.#history.length - 1;
  }

  // Resolves when all is saved. Successive changes of one `group` make one step of history.
  change(edit, details = {}) {
    const turn = [this.#key, ++this.#edits];
    this.#waiting = { edit: { html: this.view.html, size: sizeOf(this.view), ...edit, turn }, ...details };
    this.#stash(this.#waiting);
    return (this.#saving ??= this.#drain());
  }

  async step(by) {
    await this.settled();
    const entry = this.#history[this.#place + by];
    if (!entry) return;
    this.#place += by;
    await this.change({ html: entry.view.html, size: sizeOf(entry.view), refit: false }, { replay: true });
  }

  async settled() {
    await this.#saving;
  }

  #stash({ edit: { html, size, refit, turn } }) {
    const { name, revision } = this.view;
    localStorage[this.#key] = JSON.stringify({ name, edit: { html, size, refit, turn, revision } });
  }

  async #drain() {
    let outcome = ["Saved"];
    while (this.#waiting) {
      const change = this.#waiting;
      this.#waiting = null;
      this.on.status("Saving…");
      try {
        const { name, revision } = this.view;
        await this.#accept(await ask("PUT", pagePath(name), { ...change.edit, revision }), change);
        outcome = ["Saved"];
      } catch (error) {
        if (error.temporary) {
          this.#waiting ??= change;
          this.on.status("Offline. Your edits are kept and will be saved.", true);
          await sleep(RETRY_MS);
        } else {
          outcome = ["That change was not saved", true];
          this.on.failed(error);
        }
      }
    }
    localStorage.removeItem(this.#key);
    this.#saving = null;
    this.on.status(...outcome);
  }

  async #accept(view, change) {
    if (view.name !== this.view.name) this.on.renamed(view.name);
    const changed = view.html !== this.view.html || sizeOf(view) !== sizeOf(this.view);
    this.view = view;
    if (this.#waiting) this.#stash(this.#waiting);
    if (changed && !change.replay) {
      if (!change.group || change.group !== this.#history[this.#place].group) this.#place++;
      this.#history.splice(this.#place, Infinity, { view, group: change.group });
    }
    await this.on.view(view, change);
  }
}
