// A content's texts (a string, or runs with emphasis and links) to and from editable elements.

const TAGS = { bold: "strong", italic: "em", strike: "s", code: "code" };
const STYLES = { b: "bold", strong: "bold", i: "italic", em: "italic", s: "strike", code: "code" };

const runsOf = (text = "") => (typeof text === "string" ? [{ text }] : text);

export const plain = (text) => runsOf(text).map((run) => run.text).join("");

function* runsIn(node, style) {
  for (const child of node.childNodes) {
    if (child.nodeType === Node.TEXT_NODE) yield { ...style, text: child.data.toWellFormed() };
    else if (child.localName === "br") yield { ...style, text: "\n" };
    else if (child.localName === "a") yield* runsIn(child, { ...style, link: child.getAttribute("href") ?? "" });
    else yield* runsIn(child, child.localName in STYLES ? { ...style, [STYLES[child.localName]]: true } : style);
  }
}

export function readText(node) {
  const runs = [...runsIn(node, {})].filter((run) => run.text);
  // A browser ends the text with a break of its own, to give the caret a line.
  if (runs.length) runs.at(-1).text = runs.at(-1).text.replace(/\n$/, "");
  return plain(runs).trim() ? runs : "";
}

export function nodesOf(text) {
  return runsOf(text).flatMap((run) => {
    let nodes = run.text.split("\n").flatMap((line, n) => (n ? [document.createElement("br"), line] : [line]));
    const tags = Object.keys(TAGS).filter((style) => run[style]).map((style) => TAGS[style]);
    for (const tag of run.link ? [...tags, "a"] : tags) {
      const wrapper = document.createElement(tag);
      if (tag === "a") wrapper.setAttribute("href", run.link);
      wrapper.append(...nodes);
      nodes = [wrapper];
    }
    return nodes.filter(Boolean);
  });
}

// The runs before, inside and after a range. An empty range stands for the whole text.
export function partedAt(text, [start, end]) {
  if (start === end) return [[], runsOf(text), []];
  const between = (from, to) => {
    let offset = 0;
    const cut = runsOf(text).map((run) => {
      const own = run.text.slice(Math.max(0, from - offset), Math.max(0, to - offset));
      offset += run.text.length;
      return { ...run, text: own };
    });
    return cut.filter((run) => run.text);
  };
  return [between(0, start), between(start, end), between(end, Infinity)];
}

// How many characters of an element's text come before a point in it.
export function lengthTo(node, container, offset) {
  const before = node.ownerDocument.createRange();
  before.setStart(node, 0);
  before.setEnd(container, offset);
  return plain([...runsIn(before.cloneContents(), {})]).length;
}

// Where the selection starts and ends in an element's text.
export function caretIn(node) {
  const selection = node.ownerDocument.getSelection();
  const range = selection.rangeCount && selection.getRangeAt(0);
  if (!range || !node.contains(range.startContainer) || !node.contains(range.endContainer)) return null;
  return [lengthTo(node, range.startContainer, range.startOffset), lengthTo(node, range.endContainer, range.endOffset)];
}

export function setCaret(node, [start, end]) {
  const pointAt = (left) => {
    const walker = node.ownerDocument.createTreeWalker(node, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let at; (at = walker.nextNode()); ) {
      if (at.nodeType === Node.TEXT_NODE && left <= at.length) return [at, Math.max(0, left)];
      left -= at.length ?? (at.localName === "br" ? 1 : 0);
    }
    return [node, node.childNodes.length];
  };
  node.ownerDocument.getSelection().setBaseAndExtent(...pointAt(start), ...pointAt(end));
}
