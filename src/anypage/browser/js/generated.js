// What `::before`, `::after` and form controls show. No script can measure these where they are:
// a painted layer's box is worked out from its style, and words are measured in a copy.

const WORDS = /[\p{L}\p{N}].*[\p{L}\p{N}]/su;
const CSS_STRING = /"((?:[^"\\]|\\.)*)"/gs;
const TEXT_CONTROLS = "textarea,input:not([type=checkbox],[type=radio],[type=range],[type=color],[type=file],[type=password],[type=hidden],[type=image])";

// The box and paint of a positioned pseudo-element.
function layerOf(pseudo, node) {
  let holder = node;
  while (holder && holder.style.position === "static" && holder.style.transform === "none") holder = holder.parent;
  const px = (name) => parseFloat(pseudo[name]) || 0;
  const isOuter = pseudo.boxSizing === "border-box";
  const edges = (a, b) => (isOuter ? 0 : px(`padding${a}`) + px(`padding${b}`) + px(`border${a}Width`) + px(`border${b}Width`));
  const [w, h] = [px("width") + edges("Left", "Right"), px("height") + edges("Top", "Bottom")];
  const m = new DOMMatrix(pseudo.transform);
  const centreX = (holder ? holder.x + holder.element.clientLeft : 0) + px("left") + px("marginLeft") + w / 2 + m.e;
  const centreY = (holder ? holder.y + holder.element.clientTop : 0) + px("top") + px("marginTop") + h / 2 + m.f;
  const [reachX, reachY] = [(Math.abs(m.a) * w + Math.abs(m.c) * h) / 2, (Math.abs(m.b) * w + Math.abs(m.d) * h) / 2];
  const opacity = node.opacity * pseudo.opacity;
  const layer = {
    index: node.index, owner: node, opacity,
    x: centreX - reachX, y: centreY - reachY, r: centreX + reachX, b: centreY + reachY,
    color: faded(colorOf(pseudo.backgroundColor), opacity),
    varied: pseudo.backgroundImage !== "none",
    isVeiled: isVeiled(pseudo),
    isBeneath: pseudo.zIndex < 0,
    framed: m.isIdentity && !node.angle && pseudo.borderRadius === "0px" && isFramed(pseudo),
  };
  // Where the sums above do not hold, it may be anywhere in its owner.
  const isMoved = node.angle || node.scale !== 1 || pseudo.translate !== "none" || pseudo.rotate !== "none";
  if (!isMoved) return layer;
  const bounds = { x: Math.min(layer.x, node.x), y: Math.min(layer.y, node.y), r: Math.max(layer.r, node.r), b: Math.max(layer.b, node.b) };
  return { ...layer, ...bounds, framed: false };
}

// The words in a computed `content`, without any text for screen readers after a slash.
function wordsInContent(content) {
  if (content.includes("url(")) return "";
  const strings = [...content.split('" / "')[0].concat('"').matchAll(CSS_STRING)].map((match) => match[1]);
  const unescape = (_, code, character) => (code ? String.fromCodePoint(parseInt(code, 16)) : character);
  return strings.join("").replace(/\\(?:([\da-f]{1,6}) ?|(.))/gis, unescape);
}

function readPseudoElements(node, page) {
  for (const name of ["::before", "::after"]) {
    const pseudo = page.view.getComputedStyle(node.element, name);
    const { content } = pseudo;
    if (content === "none" || pseudo.display === "none" || node.concealed || !(node.r || node.b)) continue;
    if (page.uses.missing) noteMissing(`${pseudo.backgroundImage} ${content}`, node, page);
    const words = content.length > 3 ? wordsInContent(content) : "";
    // The owner's own words, repeated, are an effect such as an outline.
    if (WORDS.test(words) && words.trim() !== node.element.textContent.trim()) page.worded.push({ node, name, words });
    if (!/absolute|fixed/.test(pseudo.position)) continue;
    const layer = layerOf(pseudo, node);
    if (layer.framed) page.frames.push(layer);
    if (layer.color[3] || layer.varied) (node.layers ??= []).push(layer);
  }
}

function copyOf(style, words, doc) {
  const copy = doc.createElement("anypage-copy");
  for (const name of style) copy.style.setProperty(name, style.getPropertyValue(name), "important");
  for (const name of ["content", "animation-name", "transition-property"]) copy.style.setProperty(name, "initial", "important");
  copy.textContent = words;
  return copy;
}

// Measures the words of pseudo-elements and controls. This changes the page, so it comes last.
function generatedTexts(page) {
  const { doc } = page;
  const copies = page.worded.map(({ node, name, words }) => {
    const copy = copyOf(styleOf(node.element, name), words, doc);
    const put = () => {
      node.element.setAttribute(`data-without-${name.slice(2)}`, "");
      node.element[name === "::before" ? "prepend" : "append"](copy);
    };
    return { node, parent: node, copy, put };
  });
  for (const control of page.uses.controls ? doc.body.querySelectorAll(TEXT_CONTROLS) : []) {
    const node = page.byElement.get(control);
    if (!control.value.trim() || !control.offsetWidth || node.concealed) continue;
    const copy = copyOf(node.style, control.value, doc);
    const oneLine = `white-space:pre!important;align-content:center!important`;
    copy.style.cssText += `;overflow:hidden!important;${control.localName === "input" ? oneLine : ""}`;
    copies.push({ node, parent: node.parent, copy, put: () => control.replaceWith(copy) });
  }
  if (!copies.length) return [];
  const suppress = "[data-without-before]::before,[data-without-after]::after{content:none!important}";
  doc.head.insertAdjacentHTML("beforeend", `<style>${suppress}</style>`);
  for (const { put } of copies) put();
  page.uses = { ...page.uses, overflow: true, pseudo: false };
  const texts = copies.map(({ node, parent, copy }) => {
    const standIn = readNode(copy, parent, node.index, page);
    standIn.isGenerated = true;
    return measureText(copy.firstChild, standIn, page);
  });
  return texts.filter(Boolean);
}
