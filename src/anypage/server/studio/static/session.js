// The open document: what the server last said of it, what is waiting, and what is selected.

import { toast } from "./dom.js";
import { find, parse } from "./frame.js";
import { Outbox } from "./outbox.js";
import { ask, documentPath, hashOf } from "./server.js";
import { newId } from "./storage.js";
import { plain } from "./texts.js";

const tabs = new BroadcastChannel("anypage");
const NOTHING = { part: "", text: "", picture: "" };

function partsOf(content) {
  const parts = new Map();
  const note = (part, parent, kind) => {
    parts.set(part.id, { ...part, parent, kind, block: parts.get(parent)?.block ?? (kind === "block" ? part : null) });
    for (const item of [...(part.items ?? []), ...(part.totals ?? [])]) note(item, part.id, "item");
  };
  for (const block of content?.blocks ?? []) note(block, "", "block");
  for (const figure of content?.figures ?? []) note(figure, "", "figure");
  return parts;
}

export function announceCopy(name) {
  const why = "The page was changed elsewhere, or has parts that saving would drop, so it was left as it is.";
  toast(`${why} Your edits are in a copy, ${name}.html.`, { stays: true, link: { label: "Open", href: hashOf(name) } });
}

export const session = {
  view: null,
  outbox: null,
  parts: new Map(),
  page: 0,
  selected: NOTHING,
  // The element that is being typed in, whose text is ahead of the server's.
  held: null,
  // { target, place }: a part to go to, on the "page" or in the "outline", once edits are answered.
  sought: null,
  // The operation that the present view answers, if it answers one of this tab's.
  cause: null,
  // Called whenever any of the above changes.
  draw() {},

  open(view) {
    const outbox = new Outbox(view.key, {
      answered: (answer, operation) => this.outbox === outbox && this.accept(answer ?? this.view, operation),
      refused: (error) => {
        toast(error.message, { bad: true });
        if (this.outbox === outbox) Object.assign(this, { held: null, sought: null }).draw();
      },
      stalled: () => this.outbox === outbox && this.draw(),
    });
    Object.assign(this, { outbox, view, page: 0, selected: NOTHING, held: null, sought: null });
    this.accept(view, null);
  },

  close() {
    this.view = this.outbox = null;
  },

  accept(view, cause) {
    if (view.key !== this.view.key) announceCopy(view.name);
    if (view.name !== this.view.name) history.replaceState(null, "", hashOf(view.name));
    if (cause) tabs.postMessage(view.key);
    else this.held = null;
    Object.assign(this, { view, cause, parts: partsOf(view.content) });
    this.page = Math.min(this.page, view.pages.length - 1);
    const { part } = this.selected;
    if (part && !this.parts.has(part) && this.pageOf(part) < 0) this.selected = NOTHING;
    this.draw();
  },

  // Takes up a change that was made in another tab or program.
  async follow() {
    const { view, outbox } = this;
    if (!view || this.waiting.length) return;
    const latest = await ask("GET", documentPath(view.key)).catch(() => view);
    const isIdle = this.outbox === outbox && !this.waiting.length;
    if (isIdle && latest.revision > this.view.revision) this.accept(latest, null);
  },

  get isDesigned() {
    return Boolean(this.view.content);
  },

  get waiting() {
    return this.outbox.edits.map((edit) => edit.operation);
  },

  // `typedIn` is the element whose text the operation already shows.
  push(operation, typedIn = null) {
    this.held = typedIn;
    if (typedIn) this.sought = null;
    this.outbox.push(operation, { revision: this.view.revision, version: this.view.version });
    this.draw();
  },

  // Pushes an operation that makes a part, and goes to that part when it appears.
  create(operation, place = "page") {
    const target = `n${newId()}`;
    this.sought = { target, place, toType: operation.op.startsWith("add") && !operation.text };
    this.push({ ...operation, new: target });
  },

  select(selection = {}) {
    this.selected = { ...NOTHING, ...selection };
    this.draw();
  },

  // The index of the page that shows a target: the present one if it does, or -1.
  pageOf(target) {
    const shows = ({ html }) => ["node", "text", "id", "picture"].some((name) => html.includes(` data-${name}="${target}"`));
    return shows(this.view.pages[this.page]) ? this.page : this.view.pages.findIndex(shows);
  },

  // A text as the user last left it.
  textAt(target) {
    const written = this.waiting.findLast((operation) => operation.op === "write" && operation.target === target);
    if (written) return written.text;
    if (!this.isDesigned) return find(parse(this.view.pages[this.page].html), target)?.textContent ?? "";
    const [own, field, index] = target.split(".");
    const value = field ? this.parts.get(own)?.[field] : this.view.content[own];
    return (index ? value?.[index] : value) ?? "";
  },

  write(target, text, typedIn, html) {
    this.push({ op: "write", target, text, html, was: plain(this.textAt(target)) }, typedIn);
  },

  // The path of something about the version that is shown, once every edit is in it.
  async pathTo(rest, query = {}) {
    if (this.outbox.obstacle) throw this.outbox.obstacle;
    await this.outbox.settled();
    return documentPath(this.view.key, rest, { version: this.view.version, ...query });
  },
};

tabs.onmessage = ({ data }) => data === session.view?.key && session.follow();
window.addEventListener("focus", () => session.follow());
window.addEventListener("beforeunload", (event) => session.outbox?.isStored === false && event.preventDefault());
