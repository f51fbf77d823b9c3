// The designs that a request gave, beside what was understood of it.

import { $, card, counted, element, lazyImage, sentence, toast } from "./dom.js";
import { ROLE_NAMES, leftOutList } from "./outline.js";
import { ask, documentPath, hashOf } from "./server.js";
import { plain } from "./texts.js";

const MOST_BLOCKS = 10;
const HEAD = { brand: "From", kicker: "Above the title", lead_in: "Lead-in", title: "Title", subtitle: "Subtitle" };

async function open(key, file = "") {
  const { name } = await ask("POST", documentPath(key, "/keep", { name: file.replace(/\.\w+$/, "") }));
  $("toast").hidden = true;
  location.hash = hashOf(name);
}

function designCard({ key, design, pages, file }) {
  const preview = lazyImage(documentPath(key, "/preview", { version: 0 }));
  const onclick = () => open(key, file).catch((error) => toast(error.message, { bad: true }));
  return card("button", { onclick }, preview, file ?? sentence(design ?? "Design"), pages > 1 ? counted(pages, "page") : "");
}

function summary({ role, heading, items = [] }) {
  const words = (item) => [item.label, item.title, item.value, !item.title && item.text, ...(item.cells ?? [])].map((text) => plain(text || "")).filter(Boolean).join(" ");
  const name = ROLE_NAMES[role] ?? sentence(role);
  return [heading ? `${name}: ${plain(heading)}` : name, items.map(words).join(" · ")];
}

function drawUnderstood({ content, left_out: leftOut = [], notes = [] }, putBack) {
  const blocks = content?.blocks ?? [];
  const rows = [
    ...(content?.category ? [["Kind of page", sentence(content.category)]] : []),
    ...Object.entries(HEAD).filter(([name]) => content?.[name]).map(([name, label]) => [label, plain(content[name])]),
    ...blocks.slice(0, MOST_BLOCKS).map(summary),
    ...(blocks.length > MOST_BLOCKS ? [["", `And ${blocks.length - MOST_BLOCKS} more`]] : []),
  ];
  $("understood").hidden = !rows.length && !notes.length;
  $("understood-list").replaceChildren(...rows.flatMap(([name, words]) => [element("dt", {}, name), element("dd", {}, words)]));
  $("understood-notes").replaceChildren(...notes.map((note) => element("li", { className: "note" }, note)));
  $("unread").hidden = !leftOut.length;
  $("unread-list").replaceChildren(...leftOutList(leftOut, putBack));
}

// `found` has the designs so far and the first answer; `coming` more are on their way.
export function drawDesigns(found, coming, putBack) {
  const waiting = Array.from({ length: coming }, () => element("li", {}, element("div", { className: "thumb waiting" })));
  const shown = new Map([...$("design-cards").children].map((item) => [item.dataset.key, item]));
  const cards = found.designs.map((design) => {
    const item = shown.get(design.key) ?? designCard(design);
    item.dataset.key = design.key;
    return item;
  });
  // Cards that stay are not touched, so that one can be clicked while the rest arrive.
  for (const item of shown.values()) if (!cards.includes(item)) item.remove();
  for (const item of [...$("design-cards").children]) if (!item.dataset.key) item.remove();
  $("design-cards").append(...cards.filter((item) => !item.isConnected), ...waiting);
  $("designs").hidden = !cards.length && !coming;
  $("designs-status").textContent = coming ? "Designing…" : "";
  $("more").hidden = Boolean(found.is_copied) || !cards.length;
  drawUnderstood(found, putBack);
}
