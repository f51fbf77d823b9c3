// Small helpers for building the interface.

export const $ = (id) => document.getElementById(id);

// Names with a hyphen are attributes; the others are properties. Empty children are left out.
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function paintIcon(node) {
  node.style.setProperty("--icon", `url(/studio/icons/${node.dataset.icon})`);
  return node;
}

export const icon = (name) => paintIcon(element("i", { "data-icon": name }));

export const iconButton = (name, label, properties = {}) =>
  element("button", { className: "bare", title: label, "aria-label": label, ...properties }, icon(name));

export const sentence = (name) => name.replace(/[-_]+/g, " ").replace(/^./, (first) => first.toUpperCase());

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function card(tag, properties, picture, caption, detail = "") {
  const thumb = element("div", { className: "thumb" }, picture);
  const lines = [element("span", {}, caption), detail && element("span", { className: "quiet" }, detail)];
  return element("li", {}, element(tag, { className: "card", ...properties }, thumb, lines));
}

export function lazyImage(src) {
  const image = element("img", { loading: "lazy", alt: "", src });
  queueMicrotask(() => image.parentElement?.classList.toggle("waiting", !image.complete));
  image.onload = image.onerror = () => image.parentElement?.classList.remove("waiting");
  return image;
}

let toastTimer;

// One that `stays` is closed by the user. `link` is { label, href } or { label, onclick }.
export function toast(message, { bad = false, stays = bad, link } = {}) {
  const close = () => ($("toast").hidden = true);
  const action = link && element(link.href ? "a" : "button", { className: "link", ...link }, link.label);
  action?.addEventListener("click", close);
  $("toast").replaceChildren(element("span", {}, message), action ?? "", iconButton("x", "Dismiss", { onclick: close }));
  Object.assign($("toast"), { hidden: false, className: bad ? "toast bad" : "toast" });
  clearTimeout(toastTimer);
  if (!stays) toastTimer = setTimeout(close, 6000 + 50 * message.length);
}

// Resolves to whether the user chose `action` in a dialog that shows `children`.
export function inquire(title, action, ...children) {
  const dialog = $("question");
  $("question-title").textContent = title;
  $("question-yes").textContent = action;
  $("question-body").replaceChildren(...children);
  $("question-no").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

export function chooseFiles(accept, multiple = false) {
  const input = Object.assign($("file"), { accept, multiple, value: "" });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...input.files]);
    input.click();
  });
}

export function fontMenu(fonts, label, value, empty = "") {
  const kinds = Object.groupBy(fonts.filter(({ kind }) => kind !== "fallback"), ({ kind }) => kind);
  const groups = Object.entries(kinds).map(([kind, families]) =>
    element("optgroup", { label: sentence(kind) }, families.map(({ name }) => element("option", {}, name))),
  );
  const menu = element("select", { "aria-label": label }, empty && element("option", { value: "" }, empty), groups);
  menu.value = value;
  menu.style.fontFamily = value && `"${value}"`;
  return menu;
}
