// Choosing a category, design, style or size from pictures.

import { $, card, element, icon, lazyImage, sentence } from "./dom.js";
import { ask } from "./server.js";

const SHAPE_PERCENT = 70;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// Each entry's name, with all the words that it may be looked for by.
function wordsOf(kind, setup) {
  const aliases = (name) => [name, ...setup.other_names[name] ?? []];
  if (kind === "category") return setup.categories.map(({ name }) => [name, aliases(name)]);
  if (kind === "style") return setup.styles.map(({ name, description }) => [name, [name, description]]);
  return setup.designs.map(({ name, summary, categories, moods }) => [name, [name, summary, ...moods, ...categories.flatMap(aliases)]]);
}

function shape({ width, height }) {
  const node = element("div", { className: "shape" });
  const unit = Math.max(width, height) / SHAPE_PERCENT;
  Object.assign(node.style, { width: `${width / unit}%`, height: `${height / unit}%` });
  return node;
}

function offer(options) {
  // Without a source, a thumbnail's request is dropped and the server stops drawing it.
  for (const image of $("picker-options").querySelectorAll("img")) image.removeAttribute("src");
  $("picker-options").replaceChildren(...options);
}

// `optionsFor(typed)` gives [value, picture, caption, detail] for each. Resolves to null if dismissed.
function pick(title, hint, optionsFor) {
  const [dialog, search] = [$("picker"), $("picker-search")];
  return new Promise((resolve) => {
    let filling;
    const fill = async () => {
      const typed = search.value;
      const found = await optionsFor(typed.trim());
      if (typed !== search.value || !dialog.open) return;
      const options = found.map(([value, ...shown]) => card("button", { onclick: () => (resolve(value), dialog.close()) }, ...shown));
      offer(options.length ? options : [element("li", { className: "quiet" }, "Nothing matches.")]);
    };
    $("picker-title").textContent = title;
    Object.assign(search, { value: "", placeholder: hint, oninput: () => (filling = fill()) });
    search.onkeydown = async (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      await filling;
      $("picker-options").querySelector("button")?.click();
    };
    $("picker-close").onclick = () => dialog.close();
    dialog.onclose = () => {
      if (!dialog.open) offer([]);
      resolve(null);
    };
    dialog.showModal();
    filling = fill();
  });
}

// Resolves to one of `names`, of which "" leaves the choice to the design. `sourceOf` gives its picture.
export function pickPreview(kind, setup, names, sourceOf) {
  const words = new Map(wordsOf(kind, setup).map(([name, all]) => [name, all.map(folded)]));
  const pictureOf = (name) => {
    if (!name) return icon("sparkles");
    const image = lazyImage(sourceOf(name));
    // The server could not set the document in this one.
    image.addEventListener("error", () => image.hasAttribute("src") && image.closest("li").remove());
    return image;
  };
  return pick(`Choose a ${kind}`, "Search", (typed) => {
    const wanted = folded(typed);
    const matches = (name) => wanted.split(/\s+/).every((part) => (words.get(name) ?? [""]).some((word) => word.includes(part)));
    const isExact = (name) => Boolean(wanted && words.get(name)?.includes(wanted));
    const found = names.filter(matches).sort((one, other) => isExact(other) - isExact(one));
    return found.map((name) => [name, pictureOf(name), sentence(name || "Automatic")]);
  });
}

export function pickSample(kind, setup) {
  const names = ["", ...wordsOf(kind, setup).map(([name]) => name)];
  return pickPreview(kind, setup, names, (name) => `/studio/samples/${kind}?${new URLSearchParams({ name })}`);
}

// Resolves to { name, size }. Both are empty for automatic, if that is offered.
export function pickSize(automatic = false) {
  return pick("Choose a size", "Search, or type 5 x 7", async (typed) => {
    const sizes = await ask("GET", `/studio/sizes?${new URLSearchParams({ typed })}`);
    const options = sizes.map((size) => [size, shape(size), sentence(size.name), `${size.width} × ${size.height} px`]);
    return automatic && !typed ? [[{ name: "", size: "" }, icon("sparkles"), "Automatic"], ...options] : options;
  });
}
