// Typing, pasting and emphasis, alike on the page and in the outline.

import { element, inquire } from "./dom.js";
import { session } from "./session.js";
import { caretIn, partedAt, readText, setCaret } from "./texts.js";

const FIELD = "[contenteditable]";
// The editable element that has the caret, or that had it before a button or dialog took the focus.
let field = null;
let isDrawing = false;

export const typing = { isComposing: false };

export const targetOf = (node) => (session.isDesigned ? node.dataset.text : node.dataset.node);

function markupOf(node) {
  const copy = node.cloneNode(true);
  for (const inner of copy.querySelectorAll("[tabindex]")) {
    inner.removeAttribute("tabindex");
    inner.removeAttribute("contenteditable");
  }
  return copy.textContent.trim() || copy.querySelector("img") ? copy.innerHTML.toWellFormed() : "";
}

function send(node) {
  if (session.isDesigned) session.write(targetOf(node), readText(node), node);
  else session.write(targetOf(node), node.textContent.toWellFormed(), node, markupOf(node));
}

// Runs `draw`, and then gives the caret back to the text that had it, wherever that now is.
// `enter(target)` focuses that text and returns its element.
export function keepingCaret(root, draw, enter) {
  const doc = root.ownerDocument;
  const isOwn = (doc === document || document.activeElement === doc.defaultView.frameElement) && root.contains(doc.activeElement);
  const before = isOwn && doc.activeElement.closest(FIELD);
  const [target, caret] = before ? [targetOf(before), caretIn(before)] : [];
  isDrawing = true;
  try {
    draw();
    const after = target && enter(target);
    if (after && caret && String(caretIn(after)) !== String(caret)) setCaret(after, caret);
    if (after) field = after;
  } finally {
    isDrawing = false;
  }
}

function restyle(changeOf, command, value) {
  if (!field?.isConnected) return;
  const [node, caret] = [field, caretIn(field) ?? [0, 0]];
  if (session.isDesigned) {
    const [before, inside, after] = partedAt(session.textAt(targetOf(node)), caret);
    const change = changeOf(inside);
    return session.write(targetOf(node), [...before, ...inside.map((run) => ({ ...run, ...change })), ...after]);
  }
  node.contentEditable = "true";
  node.focus();
  if (caret[0] === caret[1]) node.ownerDocument.getSelection().selectAllChildren(node);
  node.ownerDocument.execCommand(command, false, value);
}

// Turns "bold" or "italic" on or off, for the selected words or else the whole text.
export const emphasise = (style) => restyle((runs) => ({ [style]: !runs.every((run) => run[style]) }), style);

export async function link() {
  if (!field?.isConnected) return;
  const [node, caret] = [field, caretIn(field) ?? [0, 0]];
  const value = partedAt(readText(node), caret)[1].find((run) => run.link)?.link ?? "";
  const input = element("input", { type: "text", value, placeholder: "example.com", "aria-label": "Address" });
  const hint = element("p", { className: "quiet" }, "A web or email address. Leave it empty to remove the link.");
  if (!(await inquire("Link", "Save", input, hint)) || !node.isConnected) return;
  const typed = input.value.trim();
  const scheme = !typed || /^(https?:\/\/|mailto:|tel:)/i.test(typed) ? "" : /^[^/]+@/.test(typed) ? "mailto:" : "https://";
  node.contentEditable = "true";
  node.focus();
  setCaret((field = node), caret);
  restyle(() => ({ link: scheme + typed }), typed ? "createLink" : "unlink", scheme + typed);
}

function paste(doc, text) {
  text.replace(/\r\n?/g, "\n").replace(/\n+$/, "").split("\n").forEach((line, n) => {
    if (n) doc.execCommand("insertLineBreak");
    if (line) doc.execCommand("insertText", false, line);
  });
}

// `entered(node)` is called when the user puts the caret in a text under `root`.
export function listenToTyping(root, entered) {
  const doc = root.ownerDocument ?? root;
  const on = (type, handle) =>
    root.addEventListener(type, (event) => {
      const node = (event.target.closest ? event.target : event.target.parentElement)?.closest(FIELD);
      if (node && session.view) handle(event, node);
    });
  on("focusin", (_, node) => {
    field = node;
    if (!isDrawing) entered(node);
  });
  on("focusout", (_, node) => {
    if (isDrawing || session.held !== node) return;
    session.held = null;
    // The click that is taking the focus away must first land where it was aimed.
    setTimeout(() => session.view && session.draw());
  });
  on("input", (_, node) => send(node));
  on("compositionstart", () => (typing.isComposing = true));
  on("compositionend", (_, node) => {
    typing.isComposing = false;
    send(node);
  });
  on("paste", (event) => {
    event.preventDefault();
    paste(doc, event.clipboardData.getData("text/plain"));
  });
  on("keydown", (event) => {
    const withControl = { b: () => emphasise("bold"), i: () => emphasise("italic"), k: link, u() {} };
    const alone = event.key === "Enter" && !event.altKey && (() => doc.execCommand("insertLineBreak"));
    const action = (event.ctrlKey || event.metaKey) && !event.altKey ? withControl[event.key.toLowerCase()] : alone;
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  });
}
