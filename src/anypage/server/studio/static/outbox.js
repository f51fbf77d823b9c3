// Edits wait in the browser's storage until the server has acknowledged them.
//
// They are numbered and sent in order, and the server ignores a number that it has seen. So an edit
// can safely be sent again, by this tab or by any other that finds it.

import { ask, documentPath, upload } from "./server.js";
import { dropFile, keptFile, newId } from "./storage.js";

const PREFIX = "anypage-edits:";
const RETRY_MS = 800;
// No answer; another token or workspace; busy; no browser; a full disk. None is the edit's fault.
const TEMPORARY = [0, 401, 403, 404, 429, 503, 507];

// Resolves to the document after the edit, or to nothing if another tab has already sent its file.
async function deliver(key, author, { operation: { file, ...operation }, ...edit }) {
  if (file) {
    const kept = await keptFile(file);
    if (!kept) return null;
    Object.assign(operation, await upload(kept));
  }
  const view = await ask("POST", documentPath(key, "/edits"), { author, ...edit, operation });
  if (file) await dropFile(file);
  return view;
}

// Sends what earlier visits left waiting. Resolves to { name, copied } for each document that they
// changed, and to { error } for each edit that was refused.
export async function recover() {
  const outcomes = [];
  const boxes = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
  for (const box of boxes.sort()) {
    const stored = localStorage.getItem(box);
    const { key, edits = [] } = JSON.parse(stored) ?? {};
    let view;
    try {
      for (const edit of edits) {
        const refused = (error) => {
          if (TEMPORARY.includes(error.status)) throw error;
          outcomes.push({ error });
        };
        view = (await deliver(key, box.slice(PREFIX.length), edit).catch(refused)) ?? view;
      }
      if (localStorage.getItem(box) === stored) localStorage.removeItem(box);
    } catch {
      // They stay for the next visit.
    }
    if (view) outcomes.push({ key, name: view.name, copied: view.key !== key });
  }
  return outcomes;
}

// Typing sends a whole text each time, so a later edit of it makes a waiting one needless.
const supersedes = (later, earlier) =>
  ["write", "source"].includes(later.op) && ["op", "target", "index"].every((name) => later[name] === earlier[name]);

export class Outbox {
  edits = [];
  // Why the edits cannot be sent at present, if they cannot.
  obstacle = null;
  // Whether the waiting edits would survive the tab.
  isStored = true;
  #author = newId();
  #count = 0;
  #sending = null;
  #draining = null;

  // `on` has answered(view, operation), refused(error) and stalled().
  constructor(key, on) {
    this.key = key;
    this.on = on;
  }

  // `seen` is the revision and version that the user was looking at.
  push(operation, seen) {
    const last = this.edits.at(-1);
    if (last && last !== this.#sending && supersedes(operation, last.operation)) {
      this.edits.pop();
      seen = { revision: last.revision, version: last.version };
      operation = { ...operation, was: last.operation.was };
    }
    this.edits.push({ number: ++this.#count, ...seen, operation });
    this.#store();
    this.#draining ??= this.#drain();
  }

  // Resolves when no edit is waiting.
  async settled() {
    await this.#draining;
  }

  #store() {
    const box = PREFIX + this.#author;
    try {
      if (this.edits.length) localStorage.setItem(box, JSON.stringify({ key: this.key, edits: this.edits }));
      else localStorage.removeItem(box);
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
  }

  async #drain() {
    while ((this.#sending = this.edits[0])) {
      const { operation } = this.#sending;
      const outcome = await deliver(this.key, this.#author, this.#sending).catch((error) => error);
      this.#sending = null;
      this.obstacle = outcome instanceof Error && TEMPORARY.includes(outcome.status) ? outcome : null;
      if (!this.obstacle) {
        this.edits.shift();
        this.#store();
      }
      // A fault in showing the answer must not stop the edits behind it.
      try {
        if (this.obstacle) this.on.stalled();
        else if (outcome instanceof Error) this.on.refused(outcome);
        else this.on.answered(outcome, operation);
      } catch (error) {
        reportError(error);
      }
      if (this.obstacle) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#draining = null;
  }
}
