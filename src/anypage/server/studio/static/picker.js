// Choosing a category, style or size from thumbnails.

import { $, card, element, icon, lazyImage } from "./dom.js";

const TYPED_SIZE = /^\d[\d.]*\s*[a-z]*\s*[x×]\s*\d[\d.]*\s*[a-z]*$/i;

function shape({ width, height }) {
  const node = element("div", { className: "shape" });
  const longest = Math.max(width, height) / 74;
  Object.assign(node.style, { width: `${width / longest}%`, height: `${height / longest}%` });
  return node;
}

const sampled = (kind) => ({ name }) => lazyImage(`/studio/samples/${kind}?${new URLSearchParams({ name })}`);

const KINDS = {
  category: { list: "categories", title: "Choose a category", hint: "Search", picture: sampled("category") },
  style: { list: "styles", title: "Choose a style", hint: "Search", picture: sampled("style") },
  size: { list: "sizes", title: "Choose a size", hint: "Search, or type 1200x628 or 4x6in", picture: shape },
};

function withLandscapes(sizes) {
  return sizes.flatMap((size) => {
    const turned = { name: `${size.name} landscape`, width: size.height, height: size.width };
    return ["a4", "letter"].includes(size.name) ? [size, turned] : [size];
  });
}

function offer(options) {
  // Without a source, a thumbnail's request is dropped and the server stops drawing it.
  for (const image of $("picker-options").querySelectorAll("img")) image.removeAttribute("src");
  $("picker-options").replaceChildren(...options);
}

// Resolves to a name, to "" for automatic (if that is offered), or to null if dismissed.
export function pick(kind, setup, automatic) {
  const { list, title, hint, picture } = KINDS[kind];
  const [dialog, search] = [$("picker"), $("picker-search")];
  const entries = kind === "size" ? withLandscapes(setup[list]) : setup[list];
  return new Promise((resolve) => {
    const option = (name, thumb, caption = name) => {
      const onclick = () => (resolve(name), dialog.close());
      return card("button", { onclick }, thumb, caption);
    };
    const fill = () => {
      const typed = search.value.trim().toLowerCase();
      const options = entries.filter(({ name }) => name.includes(typed)).map((e) => option(e.name, picture(e)));
      if (automatic && !typed) options.unshift(option("", icon("sparkles"), "Automatic"));
      if (kind === "size" && TYPED_SIZE.test(typed)) options.unshift(option(typed, icon("ruler")));
      if (!options.length) options.push(element("li", { className: "quiet" }, "Nothing matches."));
      offer(options);
    };
    $("picker-title").textContent = title;
    Object.assign(search, { value: "", placeholder: hint, oninput: fill });
    search.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      $("picker-options").querySelector("button")?.click();
    };
    $("picker-close").onclick = () => dialog.close();
    dialog.onclose = () => {
      offer([]);
      resolve(null);
    };
    fill();
    dialog.showModal();
  });
}
