// The page itself: showing it, and selecting and typing on it.

import { addPictures, onKey, replacePicture } from "./actions.js";
import { $, element } from "./dom.js";
import { Frame, find, parse } from "./frame.js";
import { enterOutline } from "./outline.js";
import { session } from "./session.js";
import { lengthTo, setCaret } from "./texts.js";
import { keepingCaret, listenToTyping, targetOf } from "./typing.js";

const MOST_ZOOM = 1.5;
const TEXT = '[tabindex="0"]:not(img)';
const frame = new Frame($("page"));
let zoom = 1;
// What the frame was last drawn from, so that a change of selection does not draw it again.
let drawn = [];

const style = () => `
  [tabindex="0"]{cursor:text;pointer-events:auto} img[tabindex]{cursor:pointer} :focus{outline:none}
  [tabindex="0"]:hover:not(:focus){outline:${1.5 / zoom}px solid #5b43e880;outline-offset:${2 / zoom}px}
  [data-text]:focus{white-space:pre-wrap;min-width:1em} :focus .is-placeholder{text-decoration:none}
  [data-emptied]:empty::before{content:"Type here";opacity:.45}
  ${session.isDesigned ? "body *:not([data-id],[data-id] *:not(svg,svg *),[data-text],[data-text] *,img){pointer-events:none}[data-id],img{pointer-events:auto}" : ""}`;

const isSplit = (target) => session.view.pages.some(({ html }) => html.includes(`data-text="${target}" data-continued`));

function markTexts(doc) {
  const texts = [...doc.querySelectorAll(session.isDesigned ? "[data-text], [data-picture]" : "img, [data-emptied]")];
  const walker = doc.createTreeWalker(doc.body, NodeFilter.SHOW_TEXT);
  while (!session.isDesigned && walker.nextNode()) {
    let node = walker.currentNode.parentElement;
    if (!walker.currentNode.data.trim() || node.closest("style, svg")) continue;
    while (node !== doc.body && getComputedStyle(node).display === "inline") node = node.parentElement;
    texts.push(node);
  }
  for (const node of texts) node.setAttribute("tabindex", "0");
}

// An element with any wrappers that hold nothing else: what moving and deleting act on.
function unitOf(node) {
  const wraps = (parent) => parent.localName !== "body" && parent.childElementCount === 1 && parent.textContent.trim() === node.textContent.trim();
  while (node.localName !== "body" && wraps(node.parentElement)) node = node.parentElement;
  return node.localName === "body" ? "" : node.dataset.node;
}

function selectionOf(node) {
  if (!node) return {};
  const { text = "", picture = "", id = "" } = node.dataset;
  if (session.isDesigned) return { text, picture, part: text.includes(".") ? text.split(".")[0] : picture || id };
  const own = node.dataset.node;
  return { part: unitOf(node), text: node.matches(TEXT) ? own : "", picture: node.localName === "img" ? own : "" };
}

// What a pointer is aimed at: a text or picture, under whatever covers it, or a small part.
// Blank paper and large containers select nothing, so that one key cannot delete most of a page.
function aimedAt({ target, clientX, clientY }) {
  const stack = frame.doc.elementsFromPoint(clientX, clientY);
  const hit = stack.find((node) => node.matches('[tabindex="0"]:not(body)')) ?? target.closest(TEXT);
  const part = target.closest(session.isDesigned ? "[data-id]" : "body [data-node]");
  const isSmall = session.isDesigned ? session.parts.get(part?.dataset.id)?.kind === "item" : !part?.querySelector("[tabindex]");
  return hit || (isSmall && part) || null;
}

// Being editable changes how text wraps, so only the text in hand is.
function enter(node) {
  // Typing in an element that shows only part of its text, or an older one, would lose the rest.
  const isPartial = session.isDesigned && (session.view.problem || isSplit(targetOf(node)));
  if (isPartial && node !== session.held) return enterOutline(targetOf(node));
  for (const other of frame.doc.querySelectorAll("[contenteditable]")) if (other !== node) other.removeAttribute("contenteditable");
  node.contentEditable = "true";
  if (frame.doc.activeElement !== node || document.activeElement !== frame.iframe) node.focus({ preventScroll: true });
  return node;
}

// A text that runs over pages is typed in the outline, with the caret at the word that was clicked.
function continueInOutline(node, field, { clientX, clientY }) {
  const point = frame.doc.caretPositionFromPoint(clientX, clientY);
  const earlier = session.view.pages.slice(0, session.page).map(({ html }) => find(parse(html), targetOf(node)));
  let offset = node.contains(point?.offsetNode) ? lengthTo(node, point.offsetNode, point.offset) : 0;
  for (const part of earlier.filter(Boolean)) offset += lengthTo(part, part, part.childNodes.length);
  setCaret(field, [offset, offset]);
  const { top } = getSelection().getRangeAt(0).getBoundingClientRect();
  const panel = $("panel-content").getBoundingClientRect();
  $("panel-content").scrollBy(0, top - panel.top - panel.height / 2);
}

export function leaveText() {
  for (const doc of [frame.doc, document]) if (doc.activeElement?.isContentEditable) doc.activeElement.blur();
  frame.doc.getSelection()?.removeAllRanges();
  frame.doc.querySelector("[contenteditable]")?.removeAttribute("contenteditable");
}

export const onPage = (target) => find(frame.doc, target);

function box(x, y, width, height, className) {
  const mark = element("div", { className: `mark ${className}` });
  const [left, top, wide, tall] = [x, y, width, height].map((length) => `${length * zoom}px`);
  Object.assign(mark.style, { left, top, width: wide, height: tall });
  return mark;
}

function drawMarks() {
  const { view, page, selected, waiting } = session;
  const faults = waiting.length ? [] : view.faults.filter((fault) => fault.box && fault.page === page + 1);
  const marks = faults.map((fault) => box(...fault.box, fault.severity));
  const inner = onPage(selected.text) ?? frame.doc.querySelector(`img:is([data-picture="${selected.picture}"])`);
  for (const node of new Set([inner, onPage(selected.part)].filter(Boolean))) {
    const { x, y, width, height } = node.getBoundingClientRect();
    marks.push(box(x, y, width, height, !inner || node === inner ? "selection" : "around"));
  }
  $("marks").replaceChildren(...marks);
}

// Follows the text that is being typed to its page. An emptied one is on none, and must stay.
function mayDraw() {
  const { held } = session;
  if (held?.ownerDocument !== frame.doc) return true;
  const page = session.pageOf(targetOf(held));
  if (page >= 0) session.page = page;
  return page >= 0;
}

export function drawCanvas() {
  if (mayDraw()) {
    const { view, held, outbox } = session;
    const page = view.pages[session.page];
    const { clientWidth, clientHeight } = $("desk");
    const margin = Math.min(64, clientWidth / 14);
    zoom = Math.max(0.02, Math.min(MOST_ZOOM, (clientWidth - margin) / page.width, (clientHeight - margin) / page.height));
    Object.assign($("sheet").style, { width: `${page.width * zoom}px`, height: `${page.height * zoom}px` });
    const from = [page, zoom, held, outbox.edits.length, outbox.edits.at(-1)];
    const show = () => {
      frame.show(page, zoom, { waiting: session.waiting, css: style(), held });
      markTexts(frame.doc);
    };
    const reenter = (target) => onPage(target)?.matches(TEXT) && enter(onPage(target));
    if (from.some((value, n) => value !== drawn[n])) keepingCaret(frame.doc.body, show, reenter);
    drawn = from;
  }
  drawMarks();
}

// Selects a part that is on the page, and with `toType` its first text, ready to be typed over.
export function goTo(target, toType) {
  const part = onPage(target);
  const text = toType && (frame.doc.querySelector(`[data-text^="${target}"]`) ?? part?.querySelector(TEXT));
  if (!text) return session.select(part?.matches(TEXT) ? { part: selectionOf(part).part } : selectionOf(part));
  const entered = enter(text);
  entered?.ownerDocument.getSelection().selectAllChildren(entered);
}

export async function setUpCanvas() {
  await frame.ready;
  const { doc } = frame;
  doc.addEventListener("pointerdown", (event) => {
    const node = aimedAt(event);
    session.sought = null;
    if (node?.matches(TEXT)) {
      const entered = enter(node);
      const isCovered = !node.contains(event.target);
      // The browser would take the caret to what was really clicked.
      if (entered !== node || isCovered) doc.addEventListener("mousedown", (down) => down.preventDefault(), { once: true });
      if (entered === node && isCovered) setCaret(node, [Infinity, Infinity]);
      return entered && entered !== node && continueInOutline(node, entered, event);
    }
    leaveText();
    session.select(selectionOf(node));
  });
  doc.addEventListener("focusin", ({ target }) => {
    if (target.matches?.("img[tabindex]")) session.select(selectionOf(target));
    else if (target.matches?.(TEXT) && !target.hasAttribute("contenteditable") && enter(target) === target) {
      doc.getSelection().selectAllChildren(target); // it was reached with Tab
    }
  });
  // This comes after the listener above, which makes a text editable.
  listenToTyping(doc, (node) => session.select(selectionOf(node)));
  doc.addEventListener("keydown", onKey);
  doc.addEventListener("click", (event) => event.preventDefault());
  doc.addEventListener("dblclick", (event) => aimedAt(event)?.localName === "img" && replacePicture());
  for (const zone of [doc, $("desk")]) {
    zone.addEventListener("dragover", (event) => event.preventDefault());
    zone.addEventListener("drop", (event) => {
      event.preventDefault();
      const files = [...event.dataTransfer.files];
      const image = zone === doc && doc.elementsFromPoint(event.clientX, event.clientY).find((node) => node.matches("img[tabindex]"));
      if (!image || files.length !== 1) return addPictures(files);
      session.select(selectionOf(image));
      replacePicture(files[0]);
    });
  }
  $("desk").onpointerdown = ({ target }) => target === $("desk") && (leaveText(), session.select());
  doc.fonts.onloadingdone = () => session.view && drawMarks();
  new ResizeObserver(() => session.view && session.draw()).observe($("desk"));
}
