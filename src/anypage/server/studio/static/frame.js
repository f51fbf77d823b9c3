// Showing a page in a sandboxed frame, with the edits that the server has not yet answered.

import { element } from "./dom.js";
import { morph } from "./morph.js";
import { nodesOf } from "./texts.js";

const FONTS = '<link rel="stylesheet" href="/studio/fonts.css">';

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// The element that shows a part or text of the content, or that has a mark.
export function find(root, target) {
  const selectors = ["node", "text", "id", "picture"].map((name) => `[data-${name}="${target}"]`);
  return (target && root.querySelector(selectors.join())) || null;
}

// The likely look of an edit. The server's answer replaces it.
function foresee(doc, { op, target, text, html, by, page }) {
  const node = !page && find(doc, target);
  if (!node) return;
  if (op === "remove") node.remove();
  if (op === "move") by < 0 ? node.previousElementSibling?.before(node) : node.nextElementSibling?.after(node);
  if (op === "write" && html !== undefined) node.innerHTML = html;
  else if (op === "write" && !node.hasAttribute("data-continued")) node.replaceChildren(...nodesOf(text));
}

export class Frame {
  constructor(iframe) {
    this.iframe = iframe;
    iframe.setAttribute("sandbox", "allow-same-origin");
    this.ready = new Promise((resolve) => (iframe.onload = () => this.doc.querySelector("link") && resolve()));
    iframe.srcdoc = `<!DOCTYPE html><html><head>${FONTS}</head><body></body></html>`;
  }

  get doc() {
    return this.iframe.contentDocument;
  }

  // Call this once the frame is `ready`.
  show(page, zoom, { waiting = [], css = "", held } = {}) {
    const fresh = parse(page.html);
    for (const operation of waiting) foresee(fresh, operation);
    const own = element("style", {}, `${page.css}html{overflow:hidden}${css}`);
    fresh.head.replaceChildren(parse(FONTS).head.firstChild, own, ...fresh.head.querySelectorAll("style"));
    Object.assign(this.iframe.style, { width: `${page.width}px`, height: `${page.height}px`, transform: `scale(${zoom})` });
    morph(this.doc.documentElement, fresh.documentElement, held);
  }
}
