// Puts a page on stage. The files in this folder share one scope; worker.py joins them.
// Pages are measured in one reused iframe, and captured in the top document.

const MAX_CACHED_ASSETS = 200;
const frame = document.querySelector("iframe");
const assets = new Map(); // address -> {url, image}, least recently used first
const furnished = new WeakSet();
let bundledFaces = [];

function furnish(doc) {
  if (furnished.has(doc)) return;
  furnished.add(doc);
  // A face is fetched only once some text needs it.
  for (const [family, weight, italic, unicodeRange, address] of bundledFaces) {
    const descriptors = { weight, style: italic ? "italic" : "normal", unicodeRange };
    doc.fonts.add(new doc.defaultView.FontFace(family, `url("${address}")`, descriptors));
  }
}

async function loadAsset(doc, address) {
  let entry = assets.get(address);
  assets.delete(address);
  if (!entry) {
    const blob = await (await fetch(address)).blob();
    entry = { url: URL.createObjectURL(blob), image: doc.createElement("img") };
    // A live element keeps the picture in the memory cache, so later pages get it at once.
    if (blob.type.startsWith("image/")) {
      entry.image.src = entry.url;
      await loaded(entry.image);
    }
  }
  assets.set(address, entry);
  return entry;
}

// Not decode(), which waits for a frame and keeps every pixel, though a layout needs only the size.
function loaded(image) {
  if (image.complete) return null;
  return new Promise((done) => ["load", "error"].forEach((name) => image.addEventListener(name, done)));
}

function evictAssets(inUse) {
  for (const [address, entry] of assets) {
    if (assets.size <= Math.max(MAX_CACHED_ASSETS, inUse)) break;
    URL.revokeObjectURL(entry.url);
    assets.delete(address);
  }
}

async function mount(doc, job) {
  furnish(doc);
  const entries = await Promise.all(job.assets.map(([address]) => loadAsset(doc, address)));
  entries.forEach((entry, i) => (entry.isPlaceholder = job.assets[i][1]));
  evictAssets(entries.length);
  const parsed = doc.createElement("html");
  parsed.innerHTML = job.html.replace(/\0(\d+)\0/g, (_, i) => entries[i].url);
  const root = doc.documentElement;
  for (const name of root.getAttributeNames()) root.removeAttribute(name);
  const opening = /<html( [^>]*)>/.exec(job.html);
  if (opening) {
    const holder = doc.createElement("template");
    holder.innerHTML = `<p${opening[1]}>`;
    for (const { name, value } of holder.content.firstChild.attributes) {
      root.setAttribute(name, value);
    }
  }
  const [head, body] = parsed.children;
  doc.head.replaceWith(head);
  doc.body.replaceWith(body);
  return new Set(entries.filter((entry) => entry.isPlaceholder).map((entry) => entry.url));
}

async function settle(doc, job) {
  for (const image of doc.images) if (!image.complete) await loaded(image);
  if (job.html.includes("animation")) {
    for (const animation of doc.getAnimations()) {
      if (animation.effect.getComputedTiming().endTime === Infinity) animation.cancel();
      else animation.finish();
    }
  }
  // Layout starts font loads, and a font that arrives can bring its fallbacks into play.
  for (;;) {
    doc.body.getBoundingClientRect();
    if (doc.fonts.status !== "loading") return;
    const loading = [...doc.fonts].filter((face) => face.status === "loading");
    if (!loading.length) return;
    await Promise.allSettled(loading.map((face) => face.loaded));
  }
}

function resize(width, height) {
  // Hidden, the frame is laid out but never painted.
  frame.style.cssText = `width:${width}px;height:${height}px;border:0;visibility:hidden`;
  frame.getBoundingClientRect();
}

const styleOf = (element, pseudo) => element.ownerDocument.defaultView.getComputedStyle(element, pseudo);

// A length that is stated in absolute units, or else 0. Equal bounds state a height too.
function fixedLength(element, name) {
  const length = element?.computedStyleMap().get(name);
  if (length?.unit === "px") return length.value;
  const most = name === "height" && fixedLength(element, "max-height");
  return most && most === fixedLength(element, "min-height") ? most : 0;
}

// The size of the body, or of its only child if only that has one. Null if the page has to be
// searched for: it states no size, lies away from the corner, or may be one of several.
async function statedSize(doc, job) {
  const only = doc.body.childElementCount === 1 ? doc.body.firstElementChild : null;
  const sized = (side) => [doc.body, only].find((element) => fixedLength(element, side));
  const [wide, tall] = [sized("width"), sized("height")];
  if (!job.stamped && !(wide && wide === tall)) return null;
  const guess = [fixedLength(wide, "width") || job.width, fixedLength(tall, "height") || job.height];
  resize(...(job.adopt ? guess : [job.width, job.height]));
  await settle(doc, job);
  const size = [wide?.offsetWidth ?? job.width, tall?.offsetHeight ?? job.height];
  if (!job.stamped) {
    const { x, y, width, height } = wide.getBoundingClientRect();
    const isPlaced = !x && !y && Math.abs(width - size[0]) < 1 && Math.abs(height - size[1]) < 1;
    if (!isPlaced || (wide === only && !isBare(doc.body)) || seriesIn(doc.body)) return null;
  }
  if (!job.adopt) return [job.width, job.height];
  if (size[0] !== guess[0] || size[1] !== guess[1]) resize(...size);
  return size;
}

// Whether the body leaves its only child in the corner of a window of any size.
function isBare(body) {
  const child = body.firstElementChild.computedStyleMap();
  return styleOf(body).display === "block" && `${child.get("margin-left")}` === "0px";
}

async function measureBatch(request) {
  const { jobs, options } = JSON.parse(request);
  const doc = frame.contentDocument;
  const layouts = [];
  for (const job of jobs) {
    if (job.search) {
      layouts.push("null");
      continue;
    }
    // A page that is being opened is laid out only once its size is known.
    if (!job.opening || !frame.offsetWidth) resize(job.width, job.height);
    const placeholders = await mount(doc, job);
    const size = job.opening ? await statedSize(doc, job) : [job.width, job.height];
    if (size) await settle(doc, job);
    layouts.push(JSON.stringify(size && [...size, ...probe(doc, job, placeholders, options)]));
  }
  return layouts.join("\n");
}

// Mounts each page in turn, and gives `script` its document and its argument.
async function onStage(script, request) {
  const doc = frame.contentDocument;
  const answers = [];
  for (const job of JSON.parse(request)) {
    resize(job.width, job.height);
    await mount(doc, job);
    await settle(doc, job);
    answers.push(await script(doc, job.argument));
  }
  return JSON.stringify(answers);
}

// Shows a page in the top document, and returns the size of everything on it.
async function show(request) {
  const job = JSON.parse(request);
  frame.style.cssText = "display:none!important";
  await mount(document, job);
  await settle(document, job);
  if (/url\(/.test(job.html)) await new Promise(requestAnimationFrame);
  return [document.documentElement.scrollWidth, document.documentElement.scrollHeight];
}

// Print shrinks a page that is too wide. Containment prevents that, but also stops the body's
// background from filling the canvas, so the root takes it over.
function confine() {
  const [root, body] = [document.documentElement, document.body];
  const own = getComputedStyle(root);
  if (!colorOf(own.backgroundColor)[3] && own.backgroundImage === "none") {
    root.style.background = getComputedStyle(body).background;
    body.style.setProperty("background", "none", "important");
  }
  root.style.contain = "strict";
}

function clear() {
  return mount(document, { html: "", assets: [] }).then(() => null);
}

function start(faces) {
  bundledFaces = JSON.parse(faces);
  // Beside the body, the frame survives when a page takes the body's place.
  document.documentElement.append(frame);
  frame.contentDocument.write("<!DOCTYPE html><html><head></head><body></body></html>");
  frame.contentDocument.close();
}
