// Finds the pages in a file of anyone's making, and rewrites each to fill a canvas of its own.
//
// A `scene` pairs each node on stage with its twin in the source, where pictures have their names.
// The stage is measured, both are edited, and the twins are handed back.

// The windows that an author may have had, in the order to try them.
const WINDOWS = [[1280, 720], [1920, 1080]];
const COLUMN_MARGIN_PX = 40; // around a column of text that has no sheet of its own
const UNBOUNDED = { "max-width": "none", "max-height": "none", "min-width": "0px" };
const UNMOVED = { transform: "none", translate: "none", scale: "none", rotate: "none", zoom: "1", float: "none" };
const PROGRESS_NAME = /progress|dots|indicator|nav|control|arrow|counter/i;
const COUNTS_SIBLINGS = /:(nth|first|last|only)-/;

const spacing = (name, px) => Object.fromEntries(SIDES.map((side) => [`${name}-${side}`, `${px}px`]));

function addStyle(element, css) {
  const own = element.getAttribute("style")?.replace(/[;\s]*$/, ";") ?? "";
  element.setAttribute("style", own + css);
}

// Declares only what is not so already, and as important only what a rule would overrule.
function restyle(scene, element, wanted) {
  const differs = ([name, value]) => {
    const found = `${element.computedStyleMap().get(name)}`;
    return found !== value && !(name.startsWith("min-") && found === "auto" && value === "0px");
  };
  const changes = Object.entries(wanted).filter(differs);
  if (!changes.length) return;
  const css = (entries) => entries.map(([name, value]) => `${name}:${value}`).join(";");
  addStyle(element, css(changes));
  const firm = css(changes.map((change) => (differs(change) ? [change[0], `${change[1]}!important`] : change)));
  addStyle(element, firm);
  addStyle(scene.twins.get(element), firm);
}

function discard(scene, element) {
  scene.twins.get(element).remove();
  element.remove();
}

function twinsOf(doc, source) {
  const twins = new Map([[doc.documentElement, source.documentElement]]);
  const [live, inert] = [doc, source].map((owner) => owner.createTreeWalker(owner.body));
  do twins.set(live.currentNode, inert.currentNode);
  while (live.nextNode() && inert.nextNode());
  return twins;
}

function rulesOf(holder) {
  return [...(holder.cssRules ?? [])].flatMap((rule) => [rule, ...rulesOf(rule)]);
}

// Fixes each media query at what it is in the present window, on screen or in print.
function chooseMedia(scene, inPrint) {
  const other = (medium) => (medium.toLowerCase() === "print" ? "screen" : "print");
  const holds = (query) =>
    scene.doc.defaultView.matchMedia(inPrint ? query.replace(/\b(print|screen)\b/gi, other) : query).matches;
  for (const [rule, query] of scene.media) rule.media.mediaText = holds(query) ? "all" : "not all";
  scene.holding = scene.job.queries.filter(holds);
}

async function sceneIn(window, job) {
  const doc = frame.contentDocument;
  resize(...window);
  await mount(doc, job);
  doc.head.insertAdjacentHTML("beforeend", "<style>*,::before,::after{transition:none!important}</style>");
  const source = new DOMParser().parseFromString(job.source, "text/html");
  const rules = [...doc.styleSheets].flatMap(rulesOf);
  const media = rules.filter((rule) => rule.media).map((rule) => [rule, rule.media.mediaText]);
  const scene = {
    doc, job, source, window, media,
    twins: twinsOf(doc, source),
    holding: [], // the media queries that hold
    isCramped: false, // whether the content overflows a page that is as tall as the window
    firmly: "", // "!important" where print rules would overrule the body's size
  };
  const elements = [...doc.body.querySelectorAll("*")];
  chooseMedia(scene, true);
  const isActive = (rule) => !rule || (rule.media?.mediaText !== "not all" && isActive(rule.parentRule));
  const pageRules = rules.filter((rule) => rule.type === CSSRule.PAGE_RULE && !rule.selectorText && isActive(rule));
  scene.paper = paperOf(pageRules, doc);
  scene.broken = new Set(elements.filter(breaksPage));
  scene.isPrinted = pageRules.length > 0 || scene.broken.size > 0;
  const unprinted = elements.filter((element) => styleOf(element).display === "none");
  chooseMedia(scene, false);
  scene.unprinted = unprinted.filter((element) => styleOf(element).display !== "none");
  return scene;
}

// The wrappers that grow with the window: they are backdrop, whatever size they compute to.
function fluidWrappers({ doc, window }) {
  const spine = spineOf(doc.body);
  const before = spine.map((element) => element.offsetWidth);
  resize(window[0] * 1.5, window[1]);
  const fluid = spine.filter((element, i) => element.offsetWidth > before[i] * 1.4 && before[i] > window[0] * 0.85);
  resize(...window);
  return new Set(fluid);
}

function pageOf(scene, body, [width, height], dpi = null) {
  const { source, job } = scene;
  const [w, h] = job.adopt ? [width, height] : [job.width, job.height];
  // A height where there was none would give the percentages inside it something to refer to.
  const heights = (scene.isBodyAuto ? ["min-height", "max-height"] : ["height"]).map((name) => `${name}:${height}px`);
  addStyle(body, [`width:${width}px`, ...heights].map((declaration) => declaration + scene.firmly).join(";"));
  const root = source.documentElement.cloneNode(false);
  root.append(source.head.cloneNode(true), body);
  return { html: `<!DOCTYPE html>\n${root.outerHTML}`, width: w, height: h, dpi };
}

// Shows the slides that a script would have shown in turn, each as the one that shows now.
async function reveal(scene, slides) {
  const current = slides.find(isShown);
  const hidden = slides.filter((slide) => !isShown(slide));
  if (!hidden.length) return;
  const isOnlyOnCurrent = (name) => !hidden.some((slide) => slide.classList.contains(name));
  const marks = current ? [...current.classList].filter(isOnlyOnCurrent) : ["active"];
  const display = current ? styleOf(current).display : "block";
  for (const slide of hidden) {
    const both = (change) => [slide, scene.twins.get(slide)].forEach(change);
    both((element) => element.removeAttribute("hidden"));
    both((element) => element.classList.remove("hidden"));
    // A class that does not reveal it, such as "title-slide", is the current slide's own.
    for (const mark of marks) {
      if (isShown(slide)) break;
      both((element) => element.classList.add(mark));
      await settle(scene.doc, scene.job);
      if (!isShown(slide)) both((element) => element.classList.remove(mark));
    }
    if (styleOf(slide).display === "none") restyle(scene, slide, { display });
    restyle(scene, slide, { opacity: "1", visibility: "visible" });
    scene.sizes.set(slide, sizeOf(slide, slides));
  }
}

// A sheet's size when it alone shows: in a flex column, its siblings would squeeze it.
function sizeOf(sheet, siblings = []) {
  const others = siblings.filter((other) => other !== sheet);
  const styles = others.map((other) => other.getAttribute("style") ?? "");
  for (const other of others) addStyle(other, "display:none!important");
  const style = styleOf(sheet);
  // A box that hugs its text must not be rounded down.
  const isHugging = !fixedLength(sheet, "width") && parseFloat(style.width) % 1 > 0;
  const size = {
    width: sheet.offsetWidth + (isHugging && parseFloat(style.width) % 1 < 0.5 ? 1 : 0),
    height: sheet.offsetHeight,
    padding: SIDES.map((side) => parseFloat(style.getPropertyValue(`padding-${side}`))),
    grows: hasAutoHeight(sheet) && !isFloating(sheet) && style.aspectRatio === "auto",
    overflows: sheet.scrollHeight > sheet.clientHeight + 1 || overhangOf(sheet, false) > 1,
  };
  others.forEach((other, i) => other.setAttribute("style", styles[i]));
  return size;
}

// How far the words of a sheet stick out of it: those placed there, or else those that flow there.
function overhangOf(sheet, placed) {
  const edge = sheet.getBoundingClientRect();
  let most = 0;
  for (const element of sheet.querySelectorAll("*")) {
    if (!hasOwnWords(element) || isFloating(element) !== placed || !/[\p{L}\p{N}]/u.test(wordsOf(element))) continue;
    const box = element.getBoundingClientRect();
    const beyond = Math.max(edge.top - box.top, edge.left - box.left, box.right - edge.right, box.bottom - edge.bottom);
    if (box.width && isShown(element) && (!placed || beyond < COLUMN_MARGIN_PX)) most = Math.max(most, beyond);
  }
  return most;
}

// The room to leave around a sheet: none, unless it is a bare column or a badge hangs out of it.
function marginAround(sheet, size) {
  if (styleOf(sheet).overflow === "visible" && sheet.localName !== "body" && overhangOf(sheet, true) > 1) return COLUMN_MARGIN_PX;
  if (sheet.localName === "body" && fixedLength(sheet, "width")) return 0;
  if (!size.grows || hasStatedHeight(sheet) || (isOpaque(sheet) && sheet.localName !== "body")) return 0;
  return isOutlined(sheet) ? COLUMN_MARGIN_PX : Math.max(0, COLUMN_MARGIN_PX - Math.min(...size.padding));
}

function putInCorner(scene, element) {
  const { display, position } = styleOf(element);
  restyle(scene, element, { ...UNMOVED, ...UNBOUNDED, ...spacing("margin", 0), "box-sizing": "border-box" });
  if (position !== "static") restyle(scene, element, { position: "relative", ...Object.fromEntries(SIDES.map((side) => [side, "auto"])) });
  // A child's margin must not push it down.
  if (/^(inline-)?block$/.test(display)) restyle(scene, element, { display: "flow-root" });
}

// Reduces the wrappers of the sheets to nothing but their backgrounds, and drops what lies beside them.
function clearAround(scene, sheets, margin) {
  const isDeck = sheets.length > 1;
  for (let kept = sheets; kept[0] !== scene.doc.body; kept = [kept[0].parentElement]) {
    const wrapper = kept[0].parentElement;
    const isBehindSlides = wrapper.offsetWidth * FILLS < scene.sizes.get(sheets[0]).width;
    for (const child of [...wrapper.children]) {
      const isArtwork = isBehindSlides && !isControl(child) && !PROGRESS_NAME.test(child.getAttribute("class") ?? "");
      const isOnEverySlide = isDeck && isFloating(child) && (holdsContent(child) || isArtwork);
      const isDefinition = child.localName === "style" || child.querySelector("defs,symbol");
      if (!kept.includes(child) && !isOnEverySlide && !isDefinition) discard(scene, child);
    }
    restyle(scene, wrapper, { display: "flow-root", "min-height": "0px", "border-top-style": "none", "border-left-style": "none", "border-right-style": "none", "border-bottom-style": "none" });
    putInCorner(scene, wrapper);
    const isBody = wrapper === scene.doc.body;
    restyle(scene, wrapper, { ...spacing("padding", isBody ? margin : 0), ...(isBody ? {} : { width: "auto", height: "100%" }) });
  }
}

// Each sheet as a page of its own size.
async function pagesOfSheets(scene, sheets) {
  const { body } = scene.doc;
  scene.isBodyAuto = sheets[0] === body && hasAutoHeight(body);
  scene.sizes = new Map(sheets.filter(isShown).map((sheet) => [sheet, sizeOf(sheet)]));
  await reveal(scene, sheets);
  const sizes = sheets.map((sheet) => scene.sizes.get(sheet));
  const margin = sheets.length > 1 ? 0 : marginAround(sheets[0], sizes[0]);
  const [, windowHeight] = scene.window;
  scene.isCramped = sizes.some(({ height, overflows }) => overflows && height <= windowHeight);
  clearAround(scene, sheets, margin);
  sheets.forEach((sheet, i) => {
    const { width, height, padding, grows } = sizes[i];
    const added = sheet === body ? margin : 0;
    putInCorner(scene, sheet);
    restyle(scene, sheet, Object.fromEntries(SIDES.map((side, j) => [`padding-${side}`, `${padding[j] + added}px`])));
    restyle(scene, sheet, { width: `${width + 2 * added}px` });
    if (sheet !== body) restyle(scene, sheet, { "min-height": `${height}px`, height: grows ? "auto" : `${height}px` });
    // A child's margin that passed through the sheet is now inside it.
    if (grows) sizes[i].height = Math.max(height, sheet.offsetHeight - 2 * added);
    const [counter] = styleOf(sheet).counterIncrement.split(" ");
    if (counter !== "none") addStyle(scene.twins.get(sheet), `counter-set:${counter} ${i + 1}`);
  });
  // Rules such as `:nth-child(2)` need the other sheets' places kept.
  const keepsPlaces = sheets.length > 1 && COUNTS_SIBLINGS.test(scene.job.source);
  const twins = sheets.map((sheet) => scene.twins.get(sheet));
  const places = twins.map((twin) => {
    if (twin === scene.source.body) return null;
    const place = keepsPlaces ? scene.source.createElement(twin.localName) : scene.source.createTextNode("");
    place.setAttribute?.("style", "display:none!important");
    twin.replaceWith(place);
    return place;
  });
  return twins.map((twin, i) => {
    places[i]?.replaceWith(twin);
    const copy = scene.source.body.cloneNode(true);
    if (places[i]) twin.replaceWith(places[i]);
    return pageOf(scene, copy, [sizes[i].width + 2 * margin, sizes[i].height + 2 * margin]);
  });
}

// A page that is as wide as the window, and as tall as it needs.
function pageOfWindow(scene) {
  const { doc, window } = scene;
  const { body, documentElement: root } = doc;
  const style = styleOf(body);
  const isLocked = [root, body].some((element) => /hidden|clip/.test(styleOf(element).overflowY));
  const wanted = Math.max(root.scrollHeight, isLocked ? 0 : body.offsetTop + body.scrollHeight);
  const size = [window[0], isLocked && hasStatedHeight(body) ? window[1] : wanted];
  scene.isCramped = spineOf(body).some((element) => element.offsetHeight === window[1] && overhangOf(element, false) > 1);
  if (!scene.job.adopt) return [{ html: sourceOf(scene), width: window[0], height: window[1], dpi: null }];
  scene.isBodyAuto = hasAutoHeight(body);
  // The body's margin becomes padding, and a child's margin that passed through it stays inside.
  const padding = SIDES.map((side) => parseFloat(style.getPropertyValue(`margin-${side}`)) + parseFloat(style.getPropertyValue(`padding-${side}`)));
  putInCorner(scene, body);
  restyle(scene, body, Object.fromEntries(SIDES.map((side, i) => [`padding-${side}`, `${padding[i]}px`])));
  if (size[1] > window[1]) size[1] = Math.max(size[1], body.offsetHeight);
  restyle(scene, body, { "min-height": "0px" });
  return [pageOf(scene, scene.twins.get(body).cloneNode(true), size)];
}

const sourceOf = (scene) => `<!DOCTYPE html>\n${scene.source.documentElement.outerHTML}`;

async function fitWindow(scene, size) {
  resize(...(scene.window = size));
  await settle(scene.doc, scene.job);
}

function clearRoot(scene) {
  restyle(scene, scene.doc.documentElement, { ...spacing("margin", 0), ...spacing("padding", 0), display: "block" });
}

// The pages under the print rules: the author's own sheets if they are whole pages, or else the flow.
async function printedPages(scene) {
  const { paper } = scene;
  const { body } = scene.doc;
  // Widths are asked of the author's window: no one means their phone layout for paper.
  chooseMedia(scene, true);
  await fitWindow(scene, areaOfPaper(paper));
  scene.firmly = "!important";
  clearRoot(scene);
  const [areaWidth, areaHeight] = scene.window;
  const fillsPaper = (sheet) => hasStatedHeight(sheet) && Math.abs(sheet.offsetHeight - paper.size[1]) <= ALIKE_PX;
  const isSheet = (element) =>
    isSheetSized(element) &&
    (element === body ? isFixedSize(body) && body.scrollHeight <= body.clientHeight + 1 : isFixedSize(element) || fillsPaper(element));
  const sheets = seriesIn(body, scene.broken) ?? spineOf(body).filter(isSheet).slice(0, 1);
  const hasOutgrown = (sheet) => !fixedLength(sheet, "height") && sheet.offsetHeight > paper.size[1] + ALIKE_PX;
  const liesOnPaper = (sheet) =>
    isShown(sheet) && !fillsPaper(sheet) && sheet.offsetHeight <= areaHeight + ALIKE_PX && sheet.offsetWidth <= areaWidth + ALIKE_PX;
  if (sheets.some(hasOutgrown) || sheets.every(liesOnPaper)) return pagesOnPaper(scene, paper);
  if (sheets.every(fillsPaper)) {
    restyle(scene, body, spacing("margin", 0));
    await fitWindow(scene, paper.size);
  }
  return pagesOfSheets(scene, sheets);
}

// Bare words in the middle of a full window are a slide, and the window is their page.
function isBareInWindow(sheet, { doc, window }) {
  const fillsWindow = spineOf(doc.body).some((element) => element.offsetHeight === window[1]);
  return sheet !== doc.body && !isOpaque(sheet) && !hasStatedHeight(sheet) &&
    fillsWindow && doc.documentElement.scrollHeight <= window[1];
}

async function pagesIn(scene) {
  const { doc, job } = scene;
  const { body } = doc;
  await settle(doc, job);
  if (job.adopt && scene.paper.isStated) return printedPages(scene);
  // A page with no backdrop was written for a window of its own size, though not for a phone.
  const only = body.childElementCount === 1 && isBare(body) ? body.firstElementChild : null;
  const whole = [body, only].find((element) => element && isFixedSize(element));
  if (job.adopt && whole && !fluidWrappers(scene).has(whole)) {
    const isWider = whole.offsetWidth > scene.window[0];
    await fitWindow(scene, [whole.offsetWidth, whole.offsetHeight]);
    if (isWider) chooseMedia(scene, false);
  }
  // Print rules that hide most of the words are for printing some other part, and are no guide.
  const total = wordsOf(body).length;
  for (const element of scene.unprinted) if (wordsOf(element).length < total / 2) discard(scene, element);
  const sheets = seriesIn(body, scene.broken) ?? [sheetIn(body, fluidWrappers(scene))].filter(Boolean);
  const [first] = sheets;
  if (!job.adopt) {
    if (sheets.length < 2 && !(first && isFixedSize(first))) return pageOfWindow(scene);
  } else if (sheets.length < 2 && (first?.offsetHeight ?? doc.documentElement.scrollHeight) > job.tallest) {
    return printedPages(scene);
  } else if (!first) {
    return scene.isPrinted ? printedPages(scene) : pageOfWindow(scene);
  } else if (sheets.length === 1 && isBareInWindow(first, scene)) {
    return pageOfWindow(scene);
  } else if (sheets.length === 1 && !hasStatedHeight(first) && [...scene.broken].some((e) => e !== first && first.contains(e))) {
    return printedPages(scene);
  } else if (first.offsetWidth > scene.window[0]) {
    await fitWindow(scene, [first.offsetWidth, Math.max(scene.window[1], first.offsetHeight)]);
    chooseMedia(scene, false);
  }
  clearRoot(scene);
  return pagesOfSheets(scene, sheets);
}

async function findPages(request) {
  const job = JSON.parse(request);
  let found = null;
  for (const window of job.adopt ? WINDOWS : [[job.width, job.height]]) {
    const scene = await sceneIn(window, job);
    const pages = await pagesIn(scene);
    // A larger window is taken only if the pages grow with it, and then hold their content.
    if (!found || (!scene.isCramped && pages[0].height > found.pages[0].height)) {
      found = { pages, window: scene.window, holding: scene.holding };
    }
    if (!scene.isCramped) break;
  }
  return JSON.stringify(found);
}
