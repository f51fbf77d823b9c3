// Showing a page in a sandboxed frame.

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

export function serialise(doc) {
  return `<!DOCTYPE html>\n${doc.documentElement.outerHTML}`;
}

// Resolves once `frame` shows `view`, with `css` added.
export function show(frame, view, css = "") {
  const head =
    '<head><base href="/studio/assets/"><link rel="stylesheet" href="/studio/fonts.css">' +
    `<style data-studio>${view.base_css}html{overflow:hidden}${css}</style>`;
  Object.assign(frame.style, { width: `${view.width}px`, height: `${view.height}px` });
  return new Promise((resolve) => {
    frame.onload = resolve;
    frame.srcdoc = view.html.replace("<head>", () => head);
  });
}

// An element's place as child numbers from the body, so that it can be found in a copy.
export function pathOf(node) {
  const parent = node.parentElement;
  return node.localName === "body" ? [] : [...pathOf(parent), [...parent.children].indexOf(node)];
}

export function at(doc, path) {
  return path.reduce((node, index) => node?.children[index], doc.body);
}

// Gives `live` the styling of `fitted` without touching its text, and so its caret.
export function restyleFrom(live, fitted) {
  const sheets = (doc) => [...doc.querySelectorAll("style:not([data-studio])")];
  const stale = sheets(live);
  live.head.append(...sheets(fitted).map((sheet) => live.importNode(sheet, true)));
  for (const sheet of stale) if (sheet.parentNode === live.head) sheet.remove(); else sheet.textContent = "";
  (function copy(to, from) {
    for (const name of ["style", "class", "width", "height"]) {
      if (from.hasAttribute(name)) to.setAttribute(name, from.getAttribute(name));
      else to.removeAttribute(name);
    }
    if (to.childElementCount !== from.childElementCount) return;
    [...to.children].forEach((child, i) => copy(child, from.children[i]));
  })(live.body, fitted.body);
}
