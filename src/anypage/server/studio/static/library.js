// The saved documents: finding, renaming, deleting and restoring them.

import { $, card, element, icon, iconButton, inquire, lazyImage, sentence } from "./dom.js";
import { ask, hashOf, pagePath } from "./server.js";

let shelves = { pages: [], deleted: [] };

const isShowingDeleted = () => $("show-deleted").getAttribute("aria-pressed") === "true";

function dated(seconds) {
  const date = new Date(seconds * 1000);
  const isToday = date.toDateString() === new Date().toDateString();
  return isToday ? `Today, ${date.toLocaleTimeString([], { timeStyle: "short" })}` : date.toLocaleDateString([], { dateStyle: "medium" });
}

// Resolves to the new name, unless the user thought better of it.
export async function rename(name) {
  const input = element("input", { type: "text", value: sentence(name), required: true, "aria-label": "Name" });
  const answer = inquire("Rename", "Rename", input);
  input.select();
  if (await answer) return (await ask("POST", `${pagePath(name)}/rename`, { name: input.value })).name;
}

// A button that works once, whatever number of clicks it gets.
const once = (action) => async ({ currentTarget, detail }) => {
  if (detail > 1) return;
  currentTarget.disabled = true;
  try {
    await action();
  } finally {
    currentTarget.disabled = false;
  }
};

function deletedCard({ name, changed }) {
  const onclick = once(async () => {
    await ask("POST", `${pagePath(name)}/restore`);
    $("show-deleted").setAttribute("aria-pressed", false);
    await listPages();
  });
  const item = card("div", {}, lazyImage(`${pagePath(name)}/preview?deleted=true&at=${changed}`), sentence(name), "Deleted");
  item.className = "deleted";
  item.querySelector(".thumb").append(element("button", { onclick, "aria-label": `Restore ${name}` }, icon("undo-2"), "Restore"));
  return item;
}

function pageCard({ name, changed }) {
  const item = card("a", { href: hashOf(name) }, lazyImage(`${pagePath(name)}/preview?at=${changed}`), sentence(name), dated(changed));
  // A deleted page keeps its place, so that no other slides under the pointer.
  const discard = once(async () => {
    const inTrash = await ask("POST", `${pagePath(name)}/delete`);
    item.replaceWith(deletedCard({ ...inTrash, changed }));
    shelves = await ask("GET", "/studio/pages");
    $("show-deleted").hidden = false;
  });
  const tools = [
    iconButton("pencil", `Rename ${name}`, { onclick: async () => (await rename(name)) && listPages() }),
    iconButton("trash-2", `Delete ${name}`, { onclick: discard }),
  ];
  item.append(element("div", { className: "card-tools" }, tools));
  return item;
}

function drawShelf() {
  const words = $("page-search").value.toLowerCase().split(/\s+/);
  const all = isShowingDeleted() ? shelves.deleted : shelves.pages;
  const found = all.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  $("shelf-title").textContent = isShowingDeleted() ? "Deleted pages" : "Your pages";
  $("show-deleted").hidden = !shelves.deleted.length && !isShowingDeleted();
  $("page-search").hidden = !all.length;
  $("no-pages").hidden = found.length > 0;
  $("no-pages").textContent = all.length ? "No page has that name." : "Nothing here yet. A design that you pick is saved as an HTML file and listed here.";
  $("page-cards").replaceChildren(...found.map(isShowingDeleted() ? deletedCard : pageCard));
}

export async function listPages() {
  shelves = await ask("GET", "/studio/pages");
  drawShelf();
}

export function setUpLibrary() {
  $("page-search").oninput = drawShelf;
  $("show-deleted").onclick = () => {
    $("show-deleted").setAttribute("aria-pressed", !isShowingDeleted());
    drawShelf();
  };
}
