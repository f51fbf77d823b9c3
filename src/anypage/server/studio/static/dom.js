// Small helpers for building the interface.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function paintIcon(node) {
  node.style.setProperty("--icon", `url(/studio/icons/${node.dataset.icon})`);
  return node;
}

export function icon(name) {
  const node = element("i");
  node.dataset.icon = name;
  return paintIcon(node);
}

export function card(tag, properties, picture, caption) {
  const thumb = element("div", { className: "thumb" }, picture);
  const label = element("span", {}, caption);
  return element("li", {}, element(tag, { className: "card", ...properties }, thumb, label));
}

export function lazyImage(src) {
  const image = element("img", { loading: "lazy", alt: "", src });
  queueMicrotask(() => image.parentElement?.classList.toggle("waiting", !image.complete));
  image.onload = image.onerror = () => image.parentElement?.classList.remove("waiting");
  return image;
}

let toastTimer;

export function toast(message, bad = false) {
  Object.assign($("toast"), { textContent: message, hidden: false });
  $("toast").classList.toggle("bad", bad);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), 4000 + 50 * message.length);
}

export function chooseFiles(accept, multiple = false) {
  const input = Object.assign($("file"), { accept, multiple, value: "" });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...input.files]);
    input.click();
  });
}
