// Reads the page on stage into the arrays that core/layout.py decodes.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const SHAPES = new Set(["path", "rect", "circle", "ellipse", "polygon"]);
// Reading computed styles is most of the cost, so a property is read only if the page names it.
const PROPERTIES = Object.entries({
  transform: /transform|rotate|scale|zoom/i,
  translate: /translate/i,
  opacity: /opacity/i,
  overflow: /overflow|contain\s*:/i,
  position: /absolute|fixed/i,
  visibility: /visibility/i,
  clipPath: /clip-path/i,
  image: /gradient|url\(/i,
  shadow: /text-shadow/i,
  webkit: /-webkit-text|background-clip/i,
  writingMode: /writing-mode/i,
  pseudo: /:before|:after/i,
  pointerEvents: /pointer-events/i,
  ownFonts: /@font-face/i,
  backface: /backface/i,
  controls: /<input|<textarea/,
  missing: /missing=/,
});

const round = (value) => Math.round(value * 100) / 100 || 0;
const rounded = (box) => [round(box[0]), round(box[1]), round(box[2]), round(box[3])];
const rgb = (color) => [Math.round(color[0]), Math.round(color[1]), Math.round(color[2])];

function leaveFlow(node) {
  node.flows = false;
  node.panel = null;
}

function readTransform(node, uses) {
  const { style, element } = node;
  const turn = (a, b) => (Math.atan2(b, a) * 180) / Math.PI;
  const ctm = node.drawn && element.getScreenCTM?.();
  if (ctm) {
    [node.scale, node.angle] = [Math.hypot(ctm.c, ctm.d), turn(ctm.a, ctm.b)];
    return;
  }
  if (uses.translate && style.translate !== "none") leaveFlow(node);
  if (!uses.transform) return;
  const { transform, rotate, scale, zoom } = style;
  node.scale *= +zoom || 1;
  if (transform === "none" && rotate === "none" && scale === "none") return;
  const m = new DOMMatrix(transform);
  node.scale *= Math.hypot(m.c, m.d) * (scale === "none" ? 1 : Math.abs(scale.split(" ")[1] ?? scale));
  node.angle += turn(m.a, m.b) + (parseFloat(rotate) || 0);
  leaveFlow(node);
}

function readClip(node, uses) {
  const { style, parent, element } = node;
  if (uses.position) {
    const { position } = style;
    if (position === "absolute" || position === "fixed") {
      leaveFlow(node);
      node.floater = node;
      // It escapes the clips of ancestors that do not contain it.
      if (element.offsetParent !== undefined) {
        let holder = parent;
        while (holder && holder.element !== element.offsetParent) holder = holder.parent;
        node.clip = holder?.clip ?? null;
      }
    }
  }
  node.outerClip = node.clip;
  if (uses.clipPath && style.clipPath !== "none") node.shaped = node.index;
  if (!parent || !(uses.overflow || node.tag === "svg") || style.overflow === "visible") return;
  const [across, down] = [style.overflowX !== "visible", style.overflowY !== "visible"];
  const border = (side) => parseFloat(style[`border${side}Width`]);
  node.clip = {
    index: node.index,
    outer: node.clip,
    left: across ? node.x + border("Left") : -Infinity,
    right: across ? node.r - border("Right") : Infinity,
    top: down ? node.y + border("Top") : -Infinity,
    bottom: down ? node.b - border("Bottom") : Infinity,
    corners: across && down && !node.angle ? cornersOf(node) : [],
  };
}

// Each rounded corner as the centre and radii of its ellipse, and the way out from that centre.
function cornersOf({ style, rect, scale, x, y, r, b }) {
  if (style.borderRadius === "0px") return [];
  const corners = [["TopLeft", -1, -1], ["TopRight", 1, -1], ["BottomRight", 1, 1], ["BottomLeft", -1, 1]];
  const radii = corners.map(([name]) => {
    const [across, down = across] = style[`border${name}Radius`].split(" ");
    const px = (length, whole) => (parseFloat(length) || 0) * (length.endsWith("%") ? whole / 100 : scale);
    return [px(across, rect.width), px(down, rect.height)];
  });
  // Radii that do not fit are all reduced alike (CSS Backgrounds 3, section 4.5).
  const room = (i, j, axis) => (axis ? rect.height : rect.width) / (radii[i][axis] + radii[j][axis] || 1e-9);
  const reduction = Math.min(1, room(0, 1, 0), room(2, 3, 0), room(0, 3, 1), room(1, 2, 1));
  return corners.map(([, outX, outY], i) => {
    const [rx, ry] = radii[i].map((radius) => radius * reduction);
    return { outX, outY, rx, ry, cx: (outX > 0 ? r : x) - outX * rx, cy: (outY > 0 ? b : y) - outY * ry };
  });
}

function isFramed(style) {
  const shows = (side) => parseFloat(style[`border${side}Width`]) > 0 && colorOf(style[`border${side}Color`])[3] > 0;
  return ["Bottom", "Right", "Top", "Left"].every(shows);
}

// Whether less of it may show than its colour says.
function isVeiled(style) {
  return style.maskImage !== "none" || style.mixBlendMode !== "normal" || style.filter !== "none";
}

function noteMissing(images, node, page) {
  for (const [, name] of images.matchAll(/data:,missing=([^")]*)/g)) {
    page.missing.push([node.index, "picture", decodedName(name)]);
  }
}

function decodedName(name) {
  try {
    return decodeURIComponent(name).toWellFormed();
  } catch {
    return name;
  }
}

// The marks that dialect/missing.py left on the page and on the elements that show.
function markedMissing(page) {
  const marks = [...page.doc.querySelectorAll("[data-missing]")].flatMap((element) => {
    const node = page.byElement.get(element);
    const [, kind, name] = /^(style|library|script|embed|picture) (.*)/s.exec(element.dataset.missing) ?? [];
    const shows = !node || element.localName === "meta" || (!node.concealed && element.checkVisibility());
    return kind && shows ? [[node?.index ?? 0, kind, name.toWellFormed()]] : [];
  });
  const root = styleOf(page.doc.documentElement);
  noteMissing(root.backgroundImage, { index: 0 }, page);
  return [...marks, ...page.missing];
}

function readPaint(node, page) {
  const { style, parent } = node;
  const { uses } = page;
  if (uses.opacity) node.opacity *= style.opacity;
  node.hidden = uses.visibility && style.visibility !== "visible";
  node.concealed = isConcealed(node, uses);
  node.background = colorOf(style.backgroundColor);
  node.varied = uses.image && style.backgroundImage !== "none";
  node.fillsText = uses.webkit && style.backgroundClip.includes("text");
  node.onVaried ||= node.varied;
  node.bordered = style.borderWidth !== "0px";
  if (node.fillsText) node.filler = node;
  else if (node.background[3] > 0) {
    if (parent && node.background !== node.fill) node.panel = node;
    node.fill = node.background;
    node.filled = node;
  }
  if (parent && node.bordered && isFramed(style) && style.display !== "inline") {
    node.panel = node;
    const isFree = node.floater === node && !node.angle && !node.element.textContent.trim();
    if (isFree && style.borderRadius === "0px" && !node.concealed) page.frames.push({ ...node, owner: parent });
  }
  if (uses.missing && node.varied && !node.concealed && node.rect.width && node.rect.height) {
    noteMissing(style.backgroundImage, node, page);
  }
  if (uses.pseudo && !node.drawn) readPseudoElements(node, page);
}

function readNode(element, parent, index, page) {
  const rect = element.getBoundingClientRect();
  const tag = element.localName;
  const drawn = element.namespaceURI === SVG_NAMESPACE;
  const node = {
    element, parent, index, tag, rect, drawn,
    x: rect.x, y: rect.y, r: rect.right, b: rect.bottom,
    last: index, // of its last descendant
    style: page.view.getComputedStyle(element),
    shape: drawn && SHAPES.has(tag),
    placeholder: tag === "img" && page.placeholders.has(element.src),
    scale: parent?.scale ?? 1,
    angle: parent?.angle ?? 0,
    opacity: parent?.opacity ?? 1,
    flows: parent?.flows ?? true,
    panel: parent?.panel ?? null,
    fill: parent?.fill ?? colorOf("rgb(255, 255, 255)"), // the nearest background colour
    filled: parent?.filled ?? null, // the element that has it
    filler: parent?.filler ?? null, // the nearest element whose background fills glyphs
    floater: parent?.floater ?? null, // the nearest absolutely positioned element
    clip: parent?.clip ?? null,
    shaped: parent?.shaped ?? -1, // the nearest element with a clip-path
    onVaried: parent?.onVaried ?? page.variedGround,
    vertical: false, outerClip: null, hidden: false, background: CLEAR, varied: false,
    fillsText: false, layers: null, backdrop: undefined, concealed: false, bordered: false,
    isGenerated: false,
  };
  node.vertical = page.uses.writingMode && node.style.writingMode !== "horizontal-tb";
  readTransform(node, page.uses);
  readClip(node, page.uses);
  readPaint(node, page);
  return node;
}

function visiblePart({ x, y, r, b, outerClip }) {
  for (let clip = outerClip; clip; clip = clip.outer) {
    [x, y] = [Math.max(x, clip.left), Math.max(y, clip.top)];
    [r, b] = [Math.min(r, clip.right), Math.min(b, clip.bottom)];
  }
  return [x, y, Math.max(0, r - x), Math.max(0, b - y)];
}

function boxOf({ rect }) {
  return rounded([rect.x, rect.y, rect.width, rect.height]);
}

function encodeNode(node, options) {
  const { element, style } = node;
  const painted = node.background[3] > 0 || node.varied || node.bordered;
  const row = [node.parent?.index ?? -1, node.tag, element.getAttribute("class") ?? "", boxOf(node), painted];
  if (options.styles.length) {
    row.push(Object.fromEntries(options.styles.map((name) => [name, style.getPropertyValue(name)])));
  }
  return row;
}

function encodePicture(node) {
  const { element, rect } = node;
  const inline = node.tag === "svg";
  const size = inline ? [rect.width, rect.height] : [element.naturalWidth, element.naturalHeight];
  return [
    node.index, boxOf(node), rounded(visiblePart(node)), element.dataset.src ?? "",
    element.getAttribute(inline ? "aria-label" : "alt") ?? "", ...size, node.style.objectFit,
  ];
}

// The canvas shows the root's background or, failing that, the body's.
function groundOf(doc, view) {
  const [root, body] = [doc.documentElement, doc.body].map((e) => view.getComputedStyle(e));
  const own = colorOf(root.backgroundColor)[3] > 0 || root.backgroundImage !== "none";
  if (!own) {
    const plain = colorOf(body.backgroundColor);
    return [false, () => (plain[3] === 1 ? plain : WHITE)];
  }
  const rect = doc.documentElement.getBoundingClientRect();
  return [root.backgroundImage !== "none", (x, y) => over(backgroundColorAt(root, rect, x, y), WHITE)];
}

function probe(doc, job, placeholders, options) {
  const view = doc.defaultView;
  const escaped = job.html.includes("\\");
  const uses = Object.fromEntries(PROPERTIES.map(([name, p]) => [name, escaped || p.test(job.html)]));
  uses.revealed = doc.body.hasAttribute("data-revealed-by-script");
  if (uses.pointerEvents) {
    doc.head.insertAdjacentHTML("beforeend", "<style>*,::before,::after{pointer-events:auto!important}</style>");
  }
  const [variedGround, ground] = groundOf(doc, view);
  const page = {
    doc, view, uses, options, placeholders, variedGround, ground,
    range: doc.createRange(), byElement: new Map(), painters: [], layers: [], frames: [], worded: [], missing: [],
  };
  const [nodes, textNodes] = [[], []];
  (function visit(element, parent) {
    const node = readNode(element, parent, nodes.length, page);
    nodes.push(node);
    page.byElement.set(element, node);
    for (let child = element.firstChild; child; child = child.nextSibling) {
      if (child.nodeType === 1) visit(child, node);
      else if (child.nodeType === 3 && /[^\s\u200b-\u200f]/.test(child.data)) textNodes.push([child, node]);
    }
    node.last = nodes.length - 1;
  })(doc.body, null);
  page.painters = nodes.filter((n) => n.background[3] > 0 || n.varied || n.tag === "img" || n.shape);
  page.layers = nodes.flatMap((node) => node.layers ?? []);
  // A small frame beside the text is an ornament. One around most of the page bounds its content.
  page.frames = page.frames.filter(({ x, y, r, b }) => (r - x) * (b - y) > (view.innerWidth * view.innerHeight) / 2);

  const root = doc.documentElement;
  const clipsAll = uses.overflow && [root, doc.body].some((e) => view.getComputedStyle(e).overflowY !== "visible" && view.getComputedStyle(e).overflowX !== "visible");
  let [flowWidth, flowHeight] = [0, 0];
  for (const node of clipsAll ? nodes.slice(0, 1) : nodes) {
    if (!node.flows || node.outerClip || node.concealed || node.parent?.drawn) continue;
    [flowWidth, flowHeight] = [Math.max(flowWidth, node.r), Math.max(flowHeight, node.b)];
  }
  const isPicture = (n) => (n.tag === "img" || (n.tag === "svg" && !n.parent.drawn)) && !n.concealed && !n.hidden && n.element.getClientRects().length;
  const missing = markedMissing(page);
  return [
    root.scrollWidth, root.scrollHeight, round(flowWidth), round(flowHeight),
    nodes.map((node) => encodeNode(node, options)),
    textNodes.map(([textNode, node]) => measureText(textNode, node, page)).filter(Boolean),
    nodes.filter(isPicture).map((node) => encodePicture(node)),
    generatedTexts(page), missing,
  ];
}
