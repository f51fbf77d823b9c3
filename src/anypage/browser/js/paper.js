// Reads `@page` rules, and breaks flowing content into pages as a browser's Print does.

// The page sizes of CSS Paged Media, in millimetres.
const PAPERS = {
  a3: [297, 420], a4: [210, 297], a5: [148, 210], b4: [250, 353], b5: [176, 250],
  "jis-b4": [257, 364], "jis-b5": [182, 257],
  letter: [215.9, 279.4], legal: [215.9, 355.6], ledger: [279.4, 431.8],
};
const SIDES = ["top", "right", "bottom", "left"];
const DEFAULT_PAPER_MARGIN = "1cm"; // Chromium's
const FORCED_BREAK = /^(page|left|right|recto|verso)$/;

function pixelsOf(length, doc) {
  const ruler = doc.createElement("anypage-ruler");
  ruler.style.cssText = `position:absolute;margin-left:${length}`;
  doc.documentElement.append(ruler);
  const pixels = parseFloat(styleOf(ruler).marginLeft) || 0;
  ruler.remove();
  return pixels;
}

// The paper that the `@page` rules ask for; A4 where they name none.
function paperOf(rules, doc) {
  const last = (name) => rules.map((rule) => rule.style.getPropertyValue(name)).findLast(Boolean);
  const words = (last("size") ?? "").toLowerCase().split(" ");
  const lengths = words.filter((word) => /^[\d.]/.test(word));
  const named = PAPERS[words.find((word) => word in PAPERS)];
  const sides = lengths.length ? [lengths[0], lengths.at(-1)] : (named ?? PAPERS.a4).map((mm) => `${mm}mm`);
  const size = sides.map((side) => Math.round(pixelsOf(side, doc)));
  if (words.includes("landscape")) size.sort((a, b) => b - a);
  const margins = SIDES.map((side) => pixelsOf(last(`margin-${side}`) ?? DEFAULT_PAPER_MARGIN, doc));
  return { size, margins, isStated: Boolean(named || lengths.length || words.includes("landscape")) };
}

function areaOfPaper({ size, margins }) {
  return [size[0] - margins[1] - margins[3], size[1] - margins[0] - margins[2]];
}

function breaksPage(element) {
  const { breakBefore, breakAfter } = styleOf(element);
  return FORCED_BREAK.test(breakBefore) || FORCED_BREAK.test(breakAfter);
}

// Lays the document out in columns the size of the page's area: they break as pages do.
function flowInColumns(doc, [width, height]) {
  const changes = [doc.body, ...doc.body.querySelectorAll("*")].flatMap((element) => {
    const style = styleOf(element);
    const breaks = ["break-before", "break-after"].filter((name) => FORCED_BREAK.test(style.getPropertyValue(name)));
    // A box that can scroll breaks across pages, but across columns only if it clips instead.
    const scrolls = /hidden|auto|scroll/.test(style.overflowY);
    return [
      ...breaks.map((name) => [element, name, "column"]),
      ...(scrolls ? [[element, "overflow", "clip"], [element, "min-width", "0"]] : []),
      ...(scrolls && style.display === "block" ? [[element, "display", "flow-root"]] : []),
    ];
  });
  for (const [element, name, value] of changes) element.style.setProperty(name, value, "important");
  doc.documentElement.style.cssText +=
    `;display:block!important;margin:0!important;padding:0!important;width:${width}px!important;` +
    `height:${height}px!important;columns:${width}px;column-gap:0;column-fill:auto;overflow:visible!important`;
}

// For a node: the first and last column that it shows in, or null if it takes no room.
function columnFinder(doc, width) {
  const range = doc.createRange();
  const columnOf = (rect) => Math.abs(Math.floor((rect.x + Math.min(rect.width, width) / 2) / width));
  const spanOf = (columns) => (columns.length ? [Math.min(...columns), Math.max(...columns)] : null);
  const ofRects = (rects) => [...rects].filter((rect) => rect.width && rect.height).map(columnOf);
  const ofText = (node, start, end) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return spanOf(ofRects(range.getClientRects()));
  };
  const ofNode = cached((node) => {
    if (node.nodeType === 3) return ofText(node, 0, node.length);
    if (node.nodeType !== 1 || styleOf(node).position === "fixed") return null;
    const own = node.localName === "br" ? [...node.getClientRects()].map(columnOf) : ofRects(node.getClientRects());
    const inner = node.localName === "svg" ? [] : [...node.childNodes].flatMap((child) => ofNode(child) ?? []);
    return spanOf([...own, ...inner]);
  }, Infinity);
  // The offset of a text's first character in `column` or a later one.
  const startIn = (node, column) => {
    let [low, high] = [0, node.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ofText(node, 0, middle + 1)?.[1] ?? -1) >= column) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return { ofNode, startIn };
}

// Whether an element's children stand side by side, so that each must keep its place on every page.
function isRow(element) {
  if (element.localName === "tr") return true;
  const starts = [...element.children].map((child) => child.getClientRects()[0]).filter(Boolean);
  return starts.length > 1 && /flex|grid/.test(styleOf(element).display) &&
    starts.every((start) => Math.abs(start.y - starts[0].y) < 1) &&
    starts.every((start) => Math.abs(start.x - starts[0].x) < element.getClientRects()[0].width);
}

// A copy of what shows of a node in one column, taken from the source; null if nothing does.
function partIn(column, node, scene, columns, keepsPlace = false) {
  const twin = scene.twins.get(node);
  const span = columns.ofNode(node);
  if (!twin) return null;
  if (!span || node.localName === "thead" || (span[0] === column && span[1] === column && !keepsPlace)) {
    return twin.cloneNode(true);
  }
  if ((column < span[0] || column > span[1]) && !keepsPlace) return null;
  const part = twin.cloneNode(false);
  if (node.nodeType === 3) {
    part.data = node.data.slice(columns.startIn(node, column), columns.startIn(node, column + 1));
    return part;
  }
  const inRow = span[0] < span[1] && isRow(node);
  for (const child of node.childNodes) {
    part.append(partIn(column, child, scene, columns, inRow && child.nodeType === 1) ?? "");
  }
  if (node === scene.doc.body) return part;
  if (keepsPlace) addStyle(part, `box-sizing:border-box;flex:none;width:${node.getClientRects()[0].width}px`);
  if (span[0] < span[1]) addStyle(part, "height:auto;min-height:0");
  // A sidebar runs to the foot of the page.
  const piece = inRow && node.localName !== "tr" && node.getClientRects()[column - span[0]];
  if (piece) addStyle(part, `box-sizing:border-box;min-height:${Math.floor(piece.height)}px`);
  if (column < span[1]) addStyle(part, "margin-bottom:0;padding-bottom:0;border-bottom:0");
  if (column > span[0]) addStyle(part, "margin-top:0;padding-top:0;border-top:0;text-indent:0");
  if (column > span[0] && node.localName === "li") addStyle(part, "list-style:none");
  if (column > span[0] && node.localName === "ol") {
    const earlier = [...node.children].filter((item) => columns.ofNode(item)?.[1] < column);
    part.setAttribute("start", node.start + earlier.length);
  }
  return part;
}

// The pages that the document prints as.
function pagesOnPaper(scene, paper) {
  const { doc } = scene;
  const { body } = doc;
  // Print scales a document down until its width fits the paper.
  const scale = Math.max(1, widthNeeded(body) / areaOfPaper(paper)[0]);
  const [size, margins] = [paper.size, paper.margins].map((lengths) => lengths.map((px) => px * scale));
  const area = areaOfPaper({ size, margins });
  resize(...area);
  const style = styleOf(body);
  scene.isBodyAuto = hasAutoHeight(body);
  const own = SIDES.map((side) => parseFloat(style.getPropertyValue(`margin-${side}`)) + parseFloat(style.getPropertyValue(`padding-${side}`)));
  restyle(scene, body, { "box-sizing": "border-box", "min-height": "0px", ...UNBOUNDED, ...spacing("margin", 0) });
  body.style.cssText += `;width:auto!important;padding:${own.map((px) => `${px}px`).join(" ")}!important`;
  flowInColumns(doc, area);
  const columns = columnFinder(doc, area[0]);
  const walker = doc.createTreeWalker(body, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  const filled = new Set(); // the columns that show something
  for (let node; (node = walker.nextNode()); ) {
    const shows = node.nodeType === 3 ? node.data.trim() : node.matches(PICTURES);
    const [from, to] = (shows && columns.ofNode(node)) || [0, -1];
    for (let column = from; column <= to && filled.size <= scene.job.most; column++) filled.add(column);
    // A page break swallows the margin that follows it.
    const isAtTop = node.nodeType === 1 && node.getClientRects()[0]?.y < 1 && columns.ofNode(node)?.[0] > 0;
    if (isAtTop && parseFloat(styleOf(node).marginTop) > 0) addStyle(scene.twins.get(node), "margin-top:0");
  }
  scene.window = area;
  const last = Math.max(0, ...filled);
  return (filled.size ? [...filled] : [0]).sort((a, b) => a - b).map((column) => {
    const part = last ? partIn(column, body, scene, columns, true) : scene.twins.get(body).cloneNode(true);
    const kept = [column === 0, true, !last, true];
    const padding = margins.map((px, i) => `${round(px + (kept[i] ? own[i] : 0))}px`).join(" ");
    addStyle(part, `padding:${padding}!important${style.display === "block" ? ";display:flow-root" : ""}`);
    return pageOf(scene, part, size.map(Math.round), 96 * scale);
  });
}

// How wide the content is that cannot wrap.
function widthNeeded(body) {
  const stated = spineOf(body).filter((element) => fixedLength(element, "width"));
  const tables = [...body.querySelectorAll("table")];
  return Math.max(0, ...[...stated, ...tables].map((element) => element.offsetWidth));
}
