// The content as a form. Every text can be reached here, even one that is empty or not on the page.

import { addBlock, addItem } from "./actions.js";
import { $, element, icon, sentence } from "./dom.js";
import { morphChildren } from "./morph.js";
import { session } from "./session.js";
import { nodesOf, plain } from "./texts.js";
import { keepingCaret, listenToTyping } from "./typing.js";

const HEAD = { brand: "Who it is from", kicker: "Line above the title", lead_in: "Lead-in", title: "Title", subtitle: "Subtitle" };
const FIELDS = { label: "Label", title: "Title", value: "Value", was: "Old price", text: "Text", note: "Note" };
export const ROLE_NAMES = { priced: "Price list", facts: "Details", figures: "Big numbers", offer: "Call to action", qr: "QR code", note: "Small print", quote: "Quotation" };
let fieldNames;
// The id of the item that shows all of its fields, or "head".
let expanded = "";
let scrolledTo = "";

function field(address, name, className = "") {
  const properties = { className: `field ${className}`, "data-text": address, "data-hint": name, "aria-label": name };
  return element("div", { ...properties, contentEditable: "true", role: "textbox" }, nodesOf(session.textAt(address)));
}

const isInUse = (address) => plain(session.textAt(address)) || session.selected.text === address;
const isThere = ({ id }) => !session.waiting.some(({ op, target, page }) => op === "remove" && target === id && !page);
const button = (action, id, name, label) => element("button", { className: "link", "data-action": action, "data-for": id }, icon(name), label);
const classOf = (name, id) => (session.selected.part === id ? `${name} selected` : name);
const thumbOf = ({ id, image }) =>
  session.view.pictures[image] && element("img", { src: session.view.pictures[image], alt: "Select this picture", "data-action": "picture", "data-for": id });

function row(item, block) {
  const usual = fieldNames[block.role] ?? { text: "Text" };
  const isSelected = session.selected.part === item.id;
  const used = Object.keys(FIELDS).filter((name) => isInUse(`${item.id}.${name}`));
  const isShown = (name) => used.includes(name) || expanded === item.id || (name in usual && (isSelected || !used.length));
  const columns = item.cells ? Math.max(item.cells.length, block.header?.length ?? 0) : 0;
  const fields = columns
    ? Array.from({ length: columns }, (_, n) => field(`${item.id}.cells.${n}`, plain(block.header?.[n]) || "Cell", "cell"))
    : Object.keys(FIELDS).filter(isShown).map((name) => field(`${item.id}.${name}`, usual[name] ?? FIELDS[name], name));
  if (block.role === "qr") fields.push(field(`${item.id}.encodes`, "Address, if not the page’s own", "text"));
  const more = isSelected && !columns && expanded !== item.id && button("expand", item.id, "ellipsis", "More fields");
  const inner = (item.items ?? []).filter(isThere).map((nested) => row(nested, { role: "list" }));
  const own = element("div", { className: "fields" }, thumbOf(item), fields, more);
  return element("li", { className: classOf("row", item.id), "data-id": item.id }, own, inner.length && element("ul", {}, inner));
}

function blockCard(block, isDeck) {
  const { id, role, header = [], items = [], totals = [] } = block;
  const name = element("button", { className: "role", "data-action": "select", "data-for": id }, ROLE_NAMES[role] ?? sentence(role));
  const isOpen = session.parts.get(session.selected.part)?.block?.id === id;
  const heading = (isInUse(`${id}.heading`) || session.selected.part === id || !items.length) && field(`${id}.heading`, "Heading", "heading");
  const columns = header.length && element("div", { className: "fields" }, header.map((_, n) => field(`${id}.header.${n}`, "Column", "cell title")));
  const add = role !== "picture" && button("add", id, "plus", header.length ? "Add row" : "Add item");
  const rows = element("ul", {}, [...items, ...totals].filter(isThere).map((item) => row(item, block)));
  const hasNotes = isDeck && (block.notes || session.view.pages[session.page].start === id);
  const notes = hasNotes && field(`${id}.notes`, "Speaker notes", "notes");
  const properties = { className: classOf(isOpen ? "part open" : "part", id), "data-id": id };
  return element("li", properties, element("header", {}, name, add), heading, columns, rows, notes);
}

function headCard(isDeck) {
  const names = Object.keys(HEAD).filter((name) => isInUse(name) || ["title", "subtitle"].includes(name) || expanded === "head");
  const more = expanded !== "head" && button("expand", "head", "ellipsis", "More lines");
  const header = element("header", {}, element("span", { className: "role" }, "Headline"), more);
  const fields = names.map((name) => field(name, HEAD[name], name === "title" ? "heading" : ""));
  return element("li", { className: "part", "data-id": "head" }, header, fields, isDeck && field("notes", "Speaker notes", "notes"));
}

function figureCard(figure) {
  const own = element("div", { className: "fields" }, thumbOf(figure), field(`${figure.id}.caption`, "Caption", "cell"));
  return element("li", { className: classOf("part", figure.id), "data-id": figure.id }, own);
}

// The blocks on the present page. One that no page shows is listed where the one before it is.
function blocksHere() {
  const { pages, content } = session.view;
  const ids = pages.map(({ html }) => new Set([...html.matchAll(/ data-id="(\w+)"/g)].map((match) => match[1])));
  let last = [0];
  return (content.blocks ?? []).filter((block) => {
    const own = [block, ...(block.items ?? [])];
    const showing = [...ids.keys()].filter((n) => own.some(({ id }) => ids[n].has(id)));
    last = showing.length ? showing : last.slice(-1);
    return last.includes(session.page) || session.selected.text.startsWith(`${block.id}.`);
  });
}

export function leftOutList(clauses, putBack) {
  const line = (clause) => element("li", {}, element("q", {}, clause), element("button", { className: "link", onclick: () => putBack(clause) }, "Put back"));
  return clauses.map(line);
}

export function enterOutline(address) {
  const node = $("outline").querySelector(`[data-text="${address}"]`);
  $("tab-content").click();
  if (node && document.activeElement !== node) node.focus();
  return node;
}

export function goToInOutline(target) {
  const node = $("outline").querySelector(`[data-text^="${target}"]`);
  if (node) getSelection().selectAllChildren(enterOutline(node.dataset.text));
}

export function drawOutline() {
  const { view, selected, isDesigned, waiting } = session;
  const clauses = isDesigned ? view.left_out.filter((clause) => !waiting.some(({ text }) => text === clause)) : [];
  $("left-out").hidden = !clauses.length;
  $("left-out-list").replaceChildren(...leftOutList(clauses, (clause) => addBlock("paragraph", clause)));
  $("no-content").hidden = isDesigned;
  const isDeck = view.paging === "deck";
  const isFirst = isDesigned && session.page === 0;
  const cards = [
    ...(isFirst ? [headCard(isDeck)] : []),
    ...(isDesigned ? blocksHere().filter(isThere).map((block) => blockCard(block, isDeck)) : []),
    ...(isFirst ? (view.content.figures ?? []).filter(isThere).map(figureCard) : []),
  ];
  keepingCaret($("outline"), () => morphChildren($("outline"), cards, session.held), enterOutline);
  if (scrolledTo !== selected.part && !$("outline").contains(document.activeElement)) {
    $("outline").querySelector(".selected")?.scrollIntoView({ block: "nearest" });
  }
  scrolledTo = selected.part;
}

export function setUpOutline(setup) {
  fieldNames = setup.field_names;
  listenToTyping($("outline"), ({ dataset: { text } }) => session.select({ text, part: text.includes(".") ? text.split(".")[0] : "" }));
  // A button that took the focus would close a row, and so move away from under the pointer.
  $("outline").onmousedown = (event) => event.target.closest("[data-action]") && event.preventDefault();
  $("outline").onclick = (event) => {
    event.preventDefault();
    const { action, for: id } = event.target.closest("[data-action]")?.dataset ?? {};
    if (action === "add" && event.detail < 2) addItem(id, "outline");
    if (action === "select") session.select({ part: id });
    if (action === "picture") session.select({ part: id, picture: id });
    if (action === "expand") expanded = id;
    if (action) session.draw();
  };
}
