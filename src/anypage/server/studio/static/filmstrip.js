// The document's pages in small, to turn to.

import { addPage } from "./actions.js";
import { leaveText } from "./canvas.js";
import { $, element } from "./dom.js";
import { Frame } from "./frame.js";
import { session } from "./session.js";

// Only the thumbnails in view have frames, so that a long document costs no more than a short one.
const thumbnails = new WeakMap();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    thumbnails.delete(target);
    target.firstChild.replaceChildren();
    if (!isIntersecting) continue;
    const frame = new Frame(element("iframe", { tabIndex: -1, "aria-hidden": "true" }));
    target.firstChild.append(frame.iframe);
    frame.ready.then(() => {
      thumbnails.set(target, { frame });
      if (session.view) drawFilmstrip();
    });
  }
});

export function turnTo(page) {
  leaveText();
  session.page = page;
  session.held = null;
  session.select();
}

function slot(index) {
  const paper = element("span", { className: "paper" });
  const button = element("button", { "aria-label": `Page ${index + 1}`, onclick: () => turnTo(index) }, paper, String(index + 1));
  watcher.observe(button);
  return button;
}

export function drawFilmstrip() {
  const { pages, paging, faults } = session.view;
  const slots = $("thumbnails");
  $("add-page").hidden = !["deck", "flow"].includes(paging);
  $("add-page").lastChild.textContent = paging === "deck" ? "Slide" : "Page";
  $("filmstrip").hidden = pages.length < 2 && paging !== "deck";
  while (slots.children.length > pages.length) {
    watcher.unobserve(slots.lastChild);
    slots.lastChild.remove();
  }
  pages.forEach((page, index) => {
    const button = slots.children[index] ?? slots.appendChild(slot(index));
    const wasCurrent = button.getAttribute("aria-current") === "true";
    button.setAttribute("aria-current", index === session.page);
    button.classList.toggle("bad", faults.some((fault) => fault.page === index + 1 && fault.severity === "error"));
    button.firstChild.style.aspectRatio = page.width / page.height;
    if (index === session.page && !wasCurrent) button.scrollIntoView({ block: "nearest", inline: "nearest" });
    const shown = thumbnails.get(button);
    if (!shown?.frame.doc) return;
    const width = button.firstChild.clientWidth;
    if (shown.html !== page.html || shown.width !== width) shown.frame.show(page, width / page.width);
    Object.assign(shown, { html: page.html, width });
  });
}

export function setUpFilmstrip() {
  $("add-page").onclick = ({ detail }) => detail < 2 && addPage();
}
