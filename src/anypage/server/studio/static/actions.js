// What can be done with the selection: the bar above the page, and the keys.

import { leaveText, onPage } from "./canvas.js";
import { $, chooseFiles, element, icon, iconButton, inquire } from "./dom.js";
import { morphChildren } from "./morph.js";
import { session } from "./session.js";
import { keepFile, newId } from "./storage.js";
import { emphasise, link } from "./typing.js";

const SIZE_STEP = 1.15;
const PICTURES = "image/*,.heic";
// The roles that the Add menu offers, with their icons and names.
const BLOCKS = [
  ["paragraph", "pilcrow", "Paragraph"], ["list", "list", "List"], ["priced", "receipt-text", "Price list"],
  ["facts", "calendar", "Date or place"], ["schedule", "clock", "Schedule"], ["steps", "list-ordered", "Steps"],
  ["table", "table", "Table"], ["figures", "hash", "Big numbers"], ["chart", "chart-column", "Chart"],
  ["quote", "quote", "Quotation"], ["offer", "megaphone", "Call to action"], ["contacts", "phone", "Contact details"],
  ["qr", "qr-code", "QR code"], ["note", "asterisk", "Small print"],
];
// The commonest actions show their names where there is room.
const SPELT_OUT = ["Add an item", "Replace picture", "Crop focus", "Use as the logo", "Use as a photo", "Duplicate page", "Delete page"];
// The bar's icons are fetched ahead, since it must work while the server is away.
const ICONS = `bold italic link a-arrow-down a-arrow-up zoom-out zoom-in heading-1 star image-up focus badge list-plus
  copy arrow-up arrow-down group trash-2 ellipsis plus x triangle-alert circle-check`;
let offered = new Map();

const chosen = () => session.parts.get(session.selected.part);

// The id of the last block that the present page shows.
function lastBlock() {
  const { html } = session.view.pages[session.page];
  const blocks = session.view.content.blocks ?? [];
  const shown = session.view.pages.length > 1 ? blocks.filter(({ id }) => html.includes(` data-id="${id}"`)) : blocks;
  return shown.at(-1)?.id ?? "";
}

export function addBlock(role, text = "") {
  leaveText();
  session.create({ op: "addblock", target: chosen()?.block?.id ?? lastBlock(), role, text });
}

export function addItem(target, place) {
  leaveText();
  session.create({ op: "additem", target }, place);
}

export function addPage() {
  leaveText();
  session.create({ op: "addpage", target: lastBlock() });
}

export async function addPictures(files) {
  files ??= await chooseFiles(PICTURES, true);
  // On the first page the design finds a picture its place. On any other, it follows the text.
  const after = session.isDesigned && session.page > 0 ? lastBlock() : "";
  for (const file of files) session.create({ op: "picture", target: "", after, file: await keepFile(file) });
}

export async function replacePicture(file) {
  const target = session.selected.picture || session.selected.part;
  const image = !session.isDesigned && onPage(target);
  const size = image ? [image.offsetWidth, image.offsetHeight] : undefined;
  file ??= (await chooseFiles(PICTURES))[0];
  if (file) session.push({ op: "picture", target, new: newId(), size, file: await keepFile(file) });
}

async function chooseFocus() {
  const target = session.selected.picture;
  const dot = element("span", { className: "dot" });
  const sliders = ["Across", "Down"].map((label) => element("input", { type: "range", "aria-label": label, oninput: () => place() }));
  const place = () => Object.assign(dot.style, { left: `${sliders[0].value}%`, top: `${sliders[1].value}%` });
  const image = element("img", { src: session.view.pictures[chosen().image], alt: "The whole picture" });
  image.onclick = ({ offsetX, offsetY }) => {
    [sliders[0].value, sliders[1].value] = [(100 * offsetX) / image.width, (100 * offsetY) / image.height];
    place();
  };
  const hint = element("p", { className: "quiet" }, "Click the part that must stay in view.");
  if (!(await inquire("Crop focus", "Keep this in view", hint, element("div", { className: "focus" }, image, dot), ...sliders))) return;
  session.push({ op: "adjust", target, focus: sliders.map(({ value }) => value / 100) });
}

function remove() {
  const { part, text, picture } = session.selected;
  const isItemsPicture = picture && chosen()?.kind === "item" && chosen().block.role !== "picture";
  leaveText();
  session.select();
  if (isItemsPicture) session.push({ op: "picture", target: picture, new: newId() });
  else if (part) session.push({ op: "remove", target: part });
  else if (text) session.write(text, "", null, session.isDesigned ? undefined : "");
}

function groupOf(part) {
  if (session.isDesigned) return chosen()?.parent;
  const parent = onPage(part)?.parentElement;
  return parent?.localName !== "body" && parent?.dataset.node;
}

function pageActions() {
  const { pages } = session.view;
  const target = pages[session.page].start;
  if (!target || (pages.length < 2 && session.isDesigned)) return [];
  const move = (by) => () => {
    session.sought = { target, isPage: true };
    session.push({ op: "move", target, by, page: true });
  };
  const isFirst = !pages.slice(0, session.page).some(({ start }) => start);
  return [
    ["copy", "Duplicate page", () => session.create({ op: "duplicate", target, page: true })],
    !isFirst && ["arrow-up", "Move page earlier", move(-1)],
    pages.slice(session.page + 1).some(({ start }) => start) && ["arrow-down", "Move page later", move(1)],
    pages.length > 1 && ["trash-2", "Delete page", () => session.push({ op: "remove", target, page: true })],
  ];
}

// Groups of [icon, label, action, key], for whatever is selected.
function actions() {
  const { part, text, picture } = session.selected;
  const { isDesigned } = session;
  const { kind, block, featured } = chosen() ?? {};
  const isPrinted = text && !/(^|\.)(notes|encodes)$/.test(text);
  const isLogo = isDesigned && picture && onPage(picture)?.matches(".logo");
  const adjust = (factor) => () => session.push({ op: "adjust", target: text || picture, factor });
  const sizing = isDesigned && (isPrinted || isLogo || (picture && kind === "item"));
  const move = (by) => () => session.push({ op: "move", target: part, by });
  const isMovable = part && (!isDesigned || kind);
  const headline = () => {
    leaveText();
    session.select();
    session.push({ op: "headline", target: text });
  };
  if (!part && !text) return [pageActions()];
  return [
    isPrinted ? [["bold", "Bold", () => emphasise("bold"), "Ctrl+B"], ["italic", "Italic", () => emphasise("italic"), "Ctrl+I"], ["link", "Link", link, "Ctrl+K"]] : [],
    [
      sizing && [text ? "a-arrow-down" : "zoom-out", "Smaller", adjust(1 / SIZE_STEP)],
      sizing && [text ? "a-arrow-up" : "zoom-in", "Larger", adjust(SIZE_STEP)],
      isDesigned && isPrinted && text !== "title" && ["heading-1", "Make this the headline", headline],
      kind === "item" && ["star", featured ? "Stop featuring" : "Feature", () => session.push({ op: "feature", target: part, on: !featured })],
    ],
    [
      (picture || kind === "item") && ["image-up", picture ? "Replace picture" : "Give it a picture", () => replacePicture(), picture && "Enter"],
      isDesigned && picture && !isLogo && ["focus", "Crop focus", chooseFocus],
      kind === "figure" && ["badge", isLogo ? "Use as a photo" : "Use as the logo", () => session.push({ op: "feature", target: part, on: !isLogo })],
    ],
    [
      block && block.role !== "picture" && ["list-plus", "Add an item", () => addItem(part), "Alt+Enter"],
      isMovable && ["copy", "Duplicate", () => (leaveText(), session.create({ op: "duplicate", target: part })), "Alt+D"],
      isMovable && ["arrow-up", "Move earlier", move(-1), "Alt+Up"],
      isMovable && ["arrow-down", "Move later", move(1), "Alt+Down"],
      groupOf(part) && ["group", "Select the group", () => (leaveText(), session.select({ part: groupOf(part) })), "Alt+G"],
      ["trash-2", "Delete", remove, "Alt+Delete"],
    ],
  ];
}

export function drawActions() {
  const groups = actions().map((group) => group.filter(Boolean)).filter((group) => group.length);
  offered = new Map(groups.flat().map(([, label, action, key]) => [label, { action, key }]));
  const button = ([name, label, , key]) => {
    const node = iconButton(name, label, { title: key ? `${label} (${key})` : label });
    if (SPELT_OUT.includes(label)) node.append(element("span", { className: "roomy" }, label));
    return node;
  };
  const { part, text } = session.selected;
  const count = session.view.pages.length;
  const hint = count > 1 ? `Page ${session.page + 1} of ${count}` : "Click any text or picture to change it";
  const shown = groups.map((group) => element("div", { className: "group" }, group.map(button)));
  morphChildren($("actions"), part || text ? shown : [element("span", { className: "quiet" }, hint), ...shown]);
  $("adding").hidden = !session.isDesigned;
  $("new-page").hidden = $("add-page").hidden;
}

export function onKey(event) {
  const { key, code, altKey, ctrlKey, metaKey, shiftKey, target } = event;
  if (!session.view || event.isComposing || event.defaultPrevented || target.closest?.("input, textarea, select, dialog")) return;
  const isTyping = target.isContentEditable;
  const isOnPage = target.ownerDocument !== document || target === document.body;
  const keyed = (name) => [...offered.values()].find((one) => one.key === name)?.action;
  let action;
  if ((ctrlKey || metaKey) && !altKey && /^[zy]$/i.test(key)) {
    action = () => session.push({ op: "step", by: /y/i.test(key) || shiftKey ? 1 : -1 });
  } else if (altKey && !ctrlKey) {
    action = keyed(`Alt+${code.replace(/^(Arrow|Key|Numpad)/, "")}`);
  } else if (key === "Escape" && !document.querySelector(":popover-open")) {
    action = () => (leaveText(), session.select(), document.querySelector(".tabs [aria-selected=true]").focus());
  } else if (!isTyping && isOnPage && !event.repeat) {
    action = keyed({ Delete: "Alt+Delete", Backspace: "Alt+Delete", Enter: "Enter" }[key] ?? "none");
  }
  if (!action) return;
  event.preventDefault();
  action();
}

export function setUpActions() {
  $("icons").append(...ICONS.split(/\s+/).map(icon));
  // The caret stays in its text while a button is pressed.
  $("actions").onmousedown = (event) => event.preventDefault();
  $("actions").onclick = ({ target, detail }) => {
    const label = target.closest("button")?.getAttribute("aria-label");
    // The first click of a double one changes what is under the second.
    if (detail < 2 || /^(Smaller|Larger|Move)/.test(label)) offered.get(label)?.action();
  };
  document.addEventListener("keydown", onKey);
  $("add-picture").onclick = () => addPictures();
  const option = ([role, name, label]) =>
    element("button", { onclick: () => ($("blocks").hidePopover(), addBlock(role)) }, icon(name), label);
  const page = element("button", { id: "new-page", onclick: () => ($("blocks").hidePopover(), addPage()) }, icon("file-plus"), "New page");
  $("blocks").replaceChildren(...BLOCKS.map(option), page);
}
