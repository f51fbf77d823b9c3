// Bringing live elements up to date in place, so that pictures do not flicker and the caret stays.

const KEYS = ["data-node", "data-text", "data-picture", "data-id"];
// The editor puts these on a page's elements itself.
const LOCAL = ["contenteditable", "tabindex"];

function keyOf(node) {
  const name = KEYS.find((key) => node.hasAttribute?.(key));
  return name && `${node.nodeName} ${name} ${node.getAttribute(name)}`;
}

// Makes `live` like `fresh`. The children of the element `held` are left as they are.
export function morph(live, fresh, held) {
  if (live.nodeType !== Node.ELEMENT_NODE) {
    if (live.data !== fresh.data) live.data = fresh.data;
    return;
  }
  for (const name of live.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !(LOCAL.includes(name) && keyOf(live))) live.removeAttribute(name);
  }
  for (const attribute of fresh.attributes) {
    if (live.getAttribute(attribute.name) !== attribute.value) live.setAttributeNode(attribute.cloneNode());
  }
  if (live !== held) morphChildren(live, [...fresh.childNodes], held);
}

export function morphChildren(live, children, held) {
  const wanted = new Set(children.map(keyOf));
  const keyed = new Map();
  for (const child of [...live.childNodes]) {
    const key = keyOf(child);
    if (key && wanted.has(key)) keyed.set(key, child);
    else if (key) child.remove();
  }
  let at = live.firstChild;
  for (const child of children) {
    const key = keyOf(child);
    const match = key ? keyed.get(key) : at?.nodeName === child.nodeName && !keyOf(at) && at;
    keyed.delete(key);
    if (match && match === at) at = at.nextSibling;
    else live.insertBefore(match || live.ownerDocument.importNode(child, true), at);
    if (match) morph(match, child, held);
  }
  while (at) {
    const next = at.nextSibling;
    at.remove();
    at = next;
  }
}
