// Editing on the page itself: typing, selecting, moving, deleting and replacing.

import { $, chooseFiles, element } from "./dom.js";
import { at, parse, pathOf, restyleFrom, serialise, show } from "./frame.js";
import { ask, upload } from "./server.js";

const MARGIN_PX = 44;
const CSS =
  "[tabindex]{cursor:text}img[tabindex]{cursor:pointer}:focus{outline:none}" +
  "[tabindex]:hover{box-shadow:0 0 0 calc(1.5px/var(--zoom)) #4a34d880}";
const frame = $("page");
let session, view, zoom, onShortcut;
let selected = null;
// While one block is being typed in: that block, and the page as it was before fitting began,
// so that type grows back when words are deleted again.
let typing = null;

const live = () => frame.contentDocument;

function box(rect, className) {
  const mark = element("div", { className: `mark ${className}` });
  const [left, top, width, height] = rect.map((length) => `${length * zoom}px`);
  Object.assign(mark.style, { left, top, width, height });
  return mark;
}

function drawMarks() {
  const marks = view.faults.filter((f) => f.box).map((f) => box(Object.values(f.box), f.severity));
  $("handle").hidden = !selected;
  if (selected) {
    const { x, y, width, height } = selected.getBoundingClientRect();
    marks.push(box([x, y, width, height], "selection"));
    $("replace").hidden = selected.localName !== "img";
    const left = Math.min(Math.max(0, x * zoom - 4), view.width * zoom - $("handle").offsetWidth);
    Object.assign($("handle").style, { left: `${left}px`, top: `${Math.max(0, y * zoom) - 42}px` });
  }
  $("marks").replaceChildren(...marks);
}

function place() {
  if (!view) return;
  const { clientWidth, clientHeight } = $("desk");
  zoom = Math.min(1.5, (clientWidth - MARGIN_PX) / view.width, (clientHeight - 2 * MARGIN_PX) / view.height);
  frame.style.transform = `scale(${zoom})`;
  live().documentElement?.style.setProperty("--zoom", zoom);
  Object.assign($("sheet").style, { width: `${view.width * zoom}px`, height: `${view.height * zoom}px` });
  drawMarks();
}

function select(node) {
  selected = node && node !== live().body ? node : null;
  drawMarks();
}

// The selection with any wrappers that hold nothing else: what moving and deleting act on.
function unit() {
  let node = selected;
  const wraps = (parent) => parent !== live().body && parent.childNodes.length && parent.childElementCount === 1 && parent.textContent.trim() === node.textContent.trim();
  while (wraps(node.parentElement)) node = node.parentElement;
  return node;
}

// Applies `change` to the saved markup's copy of `node`. It returns what to select afterwards.
async function edit(node, change) {
  const path = pathOf(node);
  await session.settled();
  const doc = parse(session.view.html);
  const next = change(at(doc, path));
  await session.change({ html: serialise(doc) }, { focus: next && pathOf(next) });
}

function move(by) {
  if (!selected) return;
  edit(unit(), (node) => {
    if (by < 0) node.previousElementSibling?.before(node);
    else node.nextElementSibling?.after(node);
    return node;
  });
}

const remove = () => selected && edit(unit(), (node) => node.remove());
const selectGroup = () => selected && select(unit().parentElement);

async function replacePicture(image, file) {
  file ??= (await chooseFiles("image/*"))[0];
  if (!file) return;
  const { name } = await ask("POST", "/studio/assets", await upload(file));
  const size = { width: image.offsetWidth, height: image.offsetHeight };
  const stretches = getComputedStyle(image).objectFit === "fill";
  await edit(image, (node) => {
    node.setAttribute("src", name);
    node.alt = file.name.replace(/\.\w+$/, "").replace(/[-_]+/g, " ");
    for (const [side, px] of Object.entries(size)) if (!node.hasAttribute(side)) node.setAttribute(side, px);
    if (stretches) node.style.objectFit = "cover";
    node.style.objectPosition = "50% 50%";
    return node;
  });
}

function onInput({ target }) {
  if (typing?.block !== target) {
    // Words typed in the last block may still be on their way, so that copy is kept if so.
    const doc = typing?.unsaved ? typing.doc : parse(session.view.html);
    typing = { block: target, doc };
  }
  const current = Object.assign(typing, { unsaved: true });
  at(current.doc, pathOf(target)).innerHTML = target.innerHTML;
  session.change({ html: serialise(current.doc) }, { group: target, typed: true }).then(() => (current.unsaved = false));
  drawMarks();
}

function onKey(event) {
  const { key, altKey, target } = event;
  const withAlt = { ArrowUp: () => move(-1), ArrowDown: () => move(1), Delete: remove, KeyG: selectGroup };
  const alone = target.isContentEditable
    ? { Enter: () => live().execCommand("insertLineBreak") }
    : { Delete: remove, Backspace: remove, Enter: () => selected?.localName === "img" && replacePicture(selected) };
  const action = altKey ? withAlt[event.code] : key === "Escape" ? () => (select(null), $("restyle").focus()) : alone[key];
  if (!action || event.isComposing) return onShortcut(event);
  event.preventDefault();
  action();
}

function blockOf(textNode) {
  let node = textNode.parentElement;
  const inline = () => getComputedStyle(node).display === "inline" && node.parentElement !== live().body;
  while (inline()) node = node.parentElement;
  return node;
}

function wire(doc) {
  const walker = doc.createTreeWalker(doc.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode;
    if (data.trim() && !parentElement.closest("style, svg")) blockOf(walker.currentNode).tabIndex = 0;
  }
  for (const image of doc.images) image.tabIndex = 0;
  // Being editable changes how text wraps, so only the block in hand is.
  const enter = ({ target }) => {
    const node = target.closest("[tabindex]");
    if (node && node.localName !== "img" && node.tabIndex === 0) node.contentEditable = "true";
    select(node ?? target.closest("body *"));
  };
  doc.addEventListener("pointerdown", enter);
  doc.addEventListener("focusin", (event) => {
    const byKeyboard = !event.target.isContentEditable;
    enter(event);
    if (byKeyboard && event.target.isContentEditable) doc.getSelection().selectAllChildren(event.target);
  });
  doc.addEventListener("focusout", ({ target }) => doc.hasFocus() && target.removeAttribute("contenteditable"));
  doc.addEventListener("input", onInput);
  doc.addEventListener("keydown", onKey);
  doc.addEventListener("click", (event) => event.preventDefault());
  doc.addEventListener("dblclick", ({ target }) => target.localName === "img" && replacePicture(target));
  doc.addEventListener("dragover", (event) => event.preventDefault());
  doc.addEventListener("drop", (event) => {
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (file && event.target.localName === "img") replacePicture(event.target, file);
  });
  doc.addEventListener("paste", (event) => {
    event.preventDefault();
    doc.execCommand("insertText", false, event.clipboardData.getData("text/plain").replace(/\s*\n\s*/g, " "));
  });
}

export async function showPage(current, { typed, focus } = {}) {
  [session, view] = [current, current.view];
  if (typed) {
    restyleFrom(live(), parse(view.html));
    return drawMarks();
  }
  selected = typing = null;
  const shown = show(frame, view, CSS);
  place();
  await shown;
  wire(live());
  place();
  const node = focus && at(live(), focus);
  if (!node) return;
  if (!node.hasAttribute("tabindex")) node.tabIndex = -1;
  node.focus();
}

export function setUpCanvas(shortcut) {
  onShortcut = shortcut;
  new ResizeObserver(place).observe($("desk"));
  $("desk").onpointerdown = ({ target }) => target === $("desk") && select(null);
  $("move-back").onclick = () => move(-1);
  $("move-on").onclick = () => move(1);
  $("select-group").onclick = selectGroup;
  $("replace").onclick = () => replacePicture(selected);
  $("remove").onclick = remove;
}
