// The first screen: start a page, pick a design, or return to a saved one.

import { $, card, chooseFiles, element, icon, lazyImage, toast } from "./dom.js";
import { show } from "./frame.js";
import { pick } from "./picker.js";
import { ask, pagePath, send, sizeOf, upload } from "./server.js";

const HINTS = {
  make: "Flyer for our spring plant sale, Saturday 17 April, 10 am to 2 pm at the Old Glasshouse. Herbs $3, tomatoes $5. Fresh and green, please.",
  compose: "Paste your texts in reading order, one to a line, and drop in your photos. Each is placed once, unchanged.",
};
const DESIGNS = 6;
const choices = { category: "", style: "", size: "" };
let photos = [];
let round = 0;
let running = new AbortController();

const mode = () => document.querySelector("[name=mode]:checked").value;

function showMode() {
  const fromFile = mode() === "derender";
  $("dropzone").hidden = !fromFile;
  for (const id of ["words", "choices", "photos"]) $(id).hidden = fromFile;
  $("words").placeholder = HINTS[mode()] ?? "";
}

function complain(message) {
  Object.assign($("start-error"), { textContent: message, hidden: !message });
}

function takeFiles(files) {
  if (!files.length) return;
  const alone = mode() === "make" && !$("words").value.trim() && files.length === 1;
  if (mode() === "derender" || alone || files[0].type === "application/pdf") derender(files[0]);
  else showPhotos([...photos, ...files]);
}

function showPhotos(files) {
  photos = files;
  const items = files.map((file) => {
    const image = element("img", { src: URL.createObjectURL(file), alt: `Remove ${file.name}` });
    image.onload = () => URL.revokeObjectURL(image.src);
    const onclick = () => showPhotos(photos.filter((photo) => photo !== file));
    return element("li", {}, element("button", { onclick, title: "Remove" }, image));
  });
  $("photos").replaceChildren(...items);
}

async function open(view) {
  try {
    const saved = await ask("POST", "/studio/pages", { html: view.html, size: sizeOf(view) });
    location.hash = encodeURIComponent(saved.name);
    if (view.notes.length) toast(view.notes.join("\n"));
  } catch (error) {
    toast(error.message, true);
  }
}

function designCard(view, caption) {
  const frame = element("iframe", { tabIndex: -1, ariaHidden: "true" });
  frame.setAttribute("sandbox", "allow-same-origin");
  const item = card("button", { onclick: () => open(view) }, frame, caption);
  show(frame, view);
  new ResizeObserver(([{ contentRect }]) => {
    frame.style.scale = (0.9 * contentRect.width) / Math.max(view.width, view.height);
  }).observe(item);
  return item;
}

// Sends each [body, count] to `path`, filling that many waiting cards as its answer arrives.
async function fillDesigns(path, requests, captionOf) {
  running.abort();
  const { signal } = (running = new AbortController());
  complain("");
  const waiting = () => element("li", {}, element("div", { className: "thumb waiting" }));
  const slots = requests.map(([, count]) => Array.from({ length: count }, waiting));
  $("design-cards").replaceChildren(...slots.flat());
  $("designs").hidden = false;
  $("designs-status").textContent = "Working…";
  $("designs").scrollIntoView({ behavior: "smooth", block: "nearest" });
  const seen = new Set();
  for (const [i, [body]] of requests.entries()) {
    try {
      const views = await ask("POST", path, body, signal);
      const fresh = views.filter((view) => !seen.has(view.html) && seen.add(view.html)).slice(0, $("more").hidden ? undefined : slots[i].length);
      slots[i][0].before(...fresh.map((view, n) => designCard(view, captionOf(view, n))));
      for (const slot of slots[i]) slot.remove();
    } catch (error) {
      if (signal.aborted) return;
      for (const slot of slots.flat()) slot.remove();
      $("designs").hidden = !seen.size;
      complain(error.message);
      break;
    }
  }
  $("designs-status").textContent = "";
}

async function design() {
  const words = $("words").value;
  if (!words.trim() && (mode() === "make" || !photos.length)) {
    complain("Write a line or two about the page first.");
    return $("words").focus();
  }
  const body = {
    ...(mode() === "make" ? { brief: words } : { texts: words.split("\n").map((line) => line.trim()) }),
    images: await Promise.all(photos.map(upload)),
    category: choices.category,
    styles: choices.style ? [choices.style] : [],
    size: choices.size || null,
    use_model: $("use-model").checked,
  };
  // The best design shows first, while the others are being made.
  const seed = round++;
  const rest = body.use_model ? 2 : DESIGNS;
  const requests = [[{ ...body, seed }, 1], [{ ...body, seed: seed + body.use_model, variants: rest }, rest - 1]];
  $("more").hidden = false;
  const captionOf = ({ provenance: { style, skeleton } }) => [style, skeleton].filter(Boolean).join(" · ") || "Design";
  await fillDesigns(`/studio/${mode()}`, requests, captionOf);
}

async function derender(file) {
  document.querySelector("[name=mode][value=derender]").checked = true;
  showMode();
  $("more").hidden = true;
  await fillDesigns("/studio/derender", [[{ file: await upload(file) }, 1]], (_, n) => `Page ${n + 1}`);
}

function pageCard({ name, changed }) {
  const preview = lazyImage(`${pagePath(name)}/preview?${changed}`);
  const item = card("a", { href: `#${encodeURIComponent(name)}` }, preview, name.replaceAll("-", " "));
  const onclick = async () => {
    await send("DELETE", pagePath(name));
    toast(`${name}.html is now in the workspace's .trash folder.`);
    await listPages();
  };
  item.append(element("button", { className: "discard", ariaLabel: `Delete ${name}`, onclick }, icon("trash-2")));
  return item;
}

export async function listPages() {
  const pages = await ask("GET", "/studio/pages");
  $("no-pages").hidden = pages.length > 0;
  $("page-cards").replaceChildren(...pages.map(pageCard));
}

export function setUpHome(setup) {
  for (const kind of Object.keys(choices)) {
    const button = $(`pick-${kind}`);
    button.onclick = async () => {
      choices[kind] = (await pick(kind, setup, true)) ?? choices[kind];
      button.lastChild.textContent = choices[kind] || kind;
      button.classList.toggle("chosen", Boolean(choices[kind]));
    };
  }
  $("model-choice").hidden = !setup.model;
  $("model-choice").lastChild.textContent = `Use ${setup.model}`;
  $("prompt").querySelector(".modes").onchange = showMode;
  $("design").onclick = $("more").onclick = design;
  $("words").value = sessionStorage.words ?? "";
  $("words").oninput = () => (sessionStorage.words = $("words").value);
  $("words").onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) design();
  };
  $("add-photos").onclick = async () => showPhotos([...photos, ...(await chooseFiles("image/*", true))]);
  $("dropzone").onclick = async () => takeFiles(await chooseFiles("image/*,.pdf"));
  const home = $("home");
  home.ondragover = (event) => (event.preventDefault(), $("prompt").classList.add("dragging"));
  home.ondragleave = () => $("prompt").classList.remove("dragging");
  home.ondrop = (event) => {
    home.ondragleave();
    if (event.dataTransfer.files.length) event.preventDefault();
    takeFiles([...event.dataTransfer.files]);
  };
  // Word processors put a picture of the copied text on the clipboard as well.
  document.onpaste = ({ clipboardData }) => {
    const isText = clipboardData.types.includes("text/plain") && mode() !== "derender";
    if (!home.hidden && !isText) takeFiles([...clipboardData.files]);
  };
  showMode();
}
