// Finds the largest scale at which a trial page fits, and the size of each fitted text.
// Returns [scale, fitted sizes, pictures' shapes, the share of its columns that is filled, the
// headings that must open a column, whether a column squeezes a table or strands a heading];
// the scale is 0 if it does not fit even at `least`.
(doc, { least, most, growth }) => {
  const CLOSE = 1.02; // two sizes this near cannot be told apart
  const SLACK = 0.99; // another browser may set a line slightly wider
  const UNDER_TITLE = 0.6; // growing body text stops at this share of the title's size
  const ONE_LINE = 36; // characters; a longer name is expected to wrap
  const UNWRAPPING = [0.95, 0.9, 0.85, 0.8]; // the shares of a size that are tried, to save a line
  const STUB = 0.4; // a line that is shorter than this share of the longest looks stranded
  const OVER_BODY = 4.5; // a title more than so many times the body's size makes the details look tiny
  const ROUNDING = 1.6; // three lengths, each rounded to a pixel, meet in every comparison
  const page = doc.querySelector(".page");
  const all = (selector) => [...page.querySelectorAll(selector)];
  const style = (element) => doc.defaultView.getComputedStyle(element);
  // Artwork takes no part in layout, and restyling it at every step would take most of the time.
  for (const art of all("svg")) art.replaceChildren();

  const unit = Math.sqrt(page.clientWidth * page.clientHeight) / 100;
  const boxes = all(".box");
  const inFlow = (child) => child.offsetParent && !/absolute|fixed/.test(style(child).position);
  const drawings = new Map(boxes.map((box) => [box, [...box.querySelectorAll(":scope>svg")].filter((svg) => style(svg).position === "static")]));
  const children = new Map(boxes.map((box) => [box, [...box.children].filter(inFlow)]));
  const texts = all("[data-text],[data-copy],[data-auto]");
  const unfitted = [...texts.filter((text) => !text.dataset.fit), ...all(".words,.row,.block,.columns")];
  const fitted = all("[data-fit]").map((element) => {
    const [key, height, largest] = element.dataset.fit.split(" ");
    const room = (height * page.clientHeight) / 100;
    return { element, key, room, largest: Math.min(room, largest * unit || room), size: 0 };
  });
  const floor = parseFloat(page.style.getPropertyValue("--least")) + 0.1;

  const linesOf = (text) => text.offsetHeight / parseFloat(style(text).lineHeight);
  const tooWide = (element) => element.clientWidth && element.scrollWidth > element.clientWidth + 1;
  function overflows(box) {
    const own = style(box);
    const [top, bottom] = [parseFloat(own.paddingTop), box.clientHeight - parseFloat(own.paddingBottom)];
    const hangs = (svg) => svg.getBoundingClientRect().bottom + Math.min(0, parseFloat(style(svg).marginBottom)) > box.getBoundingClientRect().bottom + 2;
    if (drawings.get(box).some((svg) => style(svg).transform + style(svg).translate + style(svg).rotate === "nonenonenone" && hangs(svg))) return true;
    return children.get(box).some((child) => {
      const [start, end] = [child.offsetTop, child.offsetTop + child.offsetHeight];
      const across = child.offsetLeft < -1 || child.offsetLeft + child.offsetWidth > box.clientWidth + 1;
      if (start >= top - ROUNDING && end <= bottom + ROUNDING && !across) return false;
      // A negative margin is a bleed that the design asks for.
      const margins = style(child);
      const bleed = (side) => Math.min(0, parseFloat(margins[`margin${side}`]));
      if (across && !bleed("Left") && !bleed("Right")) return true;
      return start - bleed("Top") < top - ROUNDING || end + bleed("Bottom") > bottom + ROUNDING;
    });
  }
  function offPage() {
    const sheet = page.getBoundingClientRect();
    return texts.some((text) => {
      const box = text.getBoundingClientRect();
      return box.bottom > sheet.bottom + 1 || box.top < sheet.top - 1;
    });
  }
  const fits = () => !boxes.some(overflows) && !unfitted.some(tooWide) && !offPage();

  // Below a scale of 1, headlines give up room too.
  function setScale(scale) {
    page.style.setProperty("--s", scale);
    for (const fit of fitted) {
      const size = fit.size * Math.min(1, Math.min(1, scale) / fit.at);
      if (fit.size) fit.element.style.fontSize = `${Math.max(floor, size)}px`;
    }
  }
  // All fitted texts are bisected together, so that each step costs one layout.
  function fitTexts(scale) {
    const at = Math.min(1, scale);
    const holds = (fit) => fit.element.offsetHeight <= fit.room * at + 1 && !tooWide(fit.element);
    for (const fit of fitted) Object.assign(fit, { at, low: floor, high: Infinity, size: Math.max(floor, fit.largest * at) });
    for (let open = fitted; open.length; ) {
      for (const fit of open) fit.element.style.fontSize = `${fit.size}px`;
      for (const fit of open) {
        if (holds(fit)) [fit.low, fit.high] = [fit.size, fit.high === Infinity ? fit.size : fit.high];
        else fit.high = fit.size;
        fit.size = Math.sqrt(fit.low * fit.high);
      }
      open = open.filter((fit) => fit.high > fit.low * CLOSE);
    }
    for (const fit of fitted) fit.size = fit.low;
    for (const fit of fitted) if (fit.element.matches(".title:not([data-resized])")) (fit.element.querySelector(".is-chinese") ? keepWords : takeUpStub)(fit);
    setScale(scale);
  }
  // A title gives up a little of its size, sooner than leave a short word on a line of its own.
  function takeUpStub(fit) {
    const linesAt = (size) => ((fit.element.style.fontSize = `${size}px`), Math.round(linesOf(fit.element)));
    const lines = linesAt(fit.size);
    if (lines < 3 || !hasStub(fit.element, STUB)) return;
    fit.size = UNWRAPPING.map((share) => share * fit.size).find((size) => size >= floor && linesAt(size) < lines) ?? fit.size;
  }
  // Chinese lines may break between any two characters, so a size is found that parts no word.
  function keepWords(fit) {
    const words = new Intl.Segmenter("zh", { granularity: "word" });
    const [range, walker, spans] = [doc.createRange(), doc.createTreeWalker(fit.element, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) {
      for (const { index, segment } of words.segment(walker.currentNode.data)) spans.push([walker.currentNode, index, index + segment.length]);
    }
    function partsWord(size) {
      fit.element.style.fontSize = `${size}px`;
      return spans.some(([node, start, end]) => (range.setStart(node, start), range.setEnd(node, end), range.getBoundingClientRect().height > 1.9 * size));
    }
    const sizes = [1, ...UNWRAPPING, 0.75, 0.7].map((share) => share * fit.size);
    fit.size = sizes.find((size) => size >= floor && !partsWord(size) && !partsWord(size * SLACK)) ?? fit.size;
  }
  function hasStub(text, share) {
    const [range, walker, widths] = [doc.createRange(), doc.createTreeWalker(text, NodeFilter.SHOW_TEXT), new Map()];
    const [top, pitch] = [text.getBoundingClientRect().top, parseFloat(style(text).lineHeight)];
    while (walker.nextNode()) {
      range.selectNodeContents(walker.currentNode);
      for (const part of range.getClientRects()) {
        const line = Math.floor((part.top + part.height / 2 - top) / pitch);
        widths.set(line, (widths.get(line) ?? 0) + part.width);
      }
    }
    return Math.min(...widths.values()) < share * Math.max(...widths.values());
  }
  function largestScale(low, high) {
    setScale(high);
    if (fits()) return high;
    while (high > low * CLOSE) {
      const middle = Math.sqrt(low * high);
      setScale(middle);
      if (fits()) low = middle;
      else high = middle;
    }
    return low;
  }

  const start = Math.min(most, Math.max(least, 1));
  setScale(start);
  fitTexts(start);
  const title = fitted.find((fit) => fit.element.matches(".title"));
  const base = parseFloat(page.style.getPropertyValue("--base"));
  if (title) most = Math.min(most, Math.max(start, (UNDER_TITLE * title.size) / base));
  let scale = largestScale(least, Math.max(most, most ** (1 / growth)));
  // A title that dwarfs the details gives them some of its room, if they can use it.
  if (title && !("resized" in title.element.dataset) && scale < most / CLOSE && title.size * Math.min(1, scale) > OVER_BODY * base * scale) {
    const size = title.size;
    title.size = Math.max(UNWRAPPING.at(-1) * size, OVER_BODY * base * scale);
    const larger = largestScale(scale, most);
    if (larger / scale > Math.sqrt(size / title.size) * CLOSE) scale = larger;
    else title.size = size;
  }
  const tight = scale;
  setScale((scale = Math.max(least, Math.min(scale, scale ** growth))));
  if (scale < tight && !fits()) setScale((scale = tight <= most ? tight : largestScale(least, most)));
  // Margins grow with the scale, so headlines are fitted again for the room that is left.
  if (fitted.some((fit) => tooWide(fit.element) || fit.element.offsetHeight > fit.room + 1) || scale < 0.95 * start) {
    fitTexts(scale);
    if (!fits()) setScale((scale = largestScale(least, scale)));
  }
  // Body text can get no smaller, so the headlines must.
  for (let step = 0; step < 4 && fitted.length && !fits(); step++) {
    for (const fit of fitted) fit.size *= 0.85;
    setScale(scale);
  }
  if (!fits() || fitted.some((fit) => tooWide(fit.element))) return [0, {}, {}];

  // Slightly smaller type is better than a price's name, or a table's short cell, on two lines,
  // and than a poster's line that spills one word.
  const rows = all(".priced .row:has(>.leader)>.name,.listed .label,.schedule .label,.table:not(:has(.shift)) td>.cell").filter((text) => text.textContent.length <= ONE_LINE && !text.querySelector("br"));
  const details = page.querySelector(".columns") ? [] : all(".is-line,.item [data-text]:not([data-fit],:has(br))").filter((text) => text.textContent.length <= 2 * ONE_LINE);
  const spills = (text) => Math.round(linesOf(text)) === 2 && hasStub(text, STUB / 2);
  const wrapped = () => rows.filter((text) => linesOf(text) > 1.5).length + details.filter(spills).length;
  let wraps = wrapped();
  for (const step of UNWRAPPING.map((share) => share * scale)) {
    if (!wraps || step < Math.max(least, 1)) break;
    setScale(step);
    if (wrapped() <= wraps / 2 && fits()) [scale, wraps] = [step, wrapped()];
  }
  setScale(scale);

  // Browsers balance columns without regard to a heading that is followed by an introduction.
  const columns = page.querySelector(".columns");
  const count = (columns && parseInt(style(columns).columnCount)) || 1;
  function isStranded(heading) {
    const introduces = (block) => block.matches(".single:is(.paragraph,.note):has(+:not(.headed))") && linesOf(block.querySelector(".item")) < 3;
    let block = heading.parentElement;
    while (block.nextElementSibling && (block.matches(".empty") || introduces(block))) block = block.nextElementSibling;
    const item = block.querySelector(".item")?.getClientRects()[0];
    return item && item.top < heading.getBoundingClientRect().top - 1;
  }
  const openers = [];
  while (openers.length < count - 1) {
    const heading = all(".columns>.block>.heading").find(isStranded);
    if (!heading) break;
    heading.style.breakBefore = "column";
    const smaller = largestScale(least, scale);
    setScale(smaller);
    if (!fits()) {
      heading.style.breakBefore = "";
      setScale(scale);
      break;
    }
    scale = smaller;
    openers.push(heading.dataset.text);
  }

  const sizes = fitted.map((fit) => [fit.key, Math.max(floor, parseFloat(fit.element.style.fontSize) * SLACK)]);
  const shapes = all("img[data-picture]").map((image) => [
    image.dataset.picture,
    image.clientWidth / (image.clientHeight || 1) || 1,
  ]);
  let evenness = 1;
  if (count > 1 && columns.offsetHeight) {
    const parts = [...columns.children].flatMap((block) => [...block.getClientRects()]);
    const frame = columns.getBoundingClientRect();
    const depths = Array(count).fill(0);
    for (const part of parts) {
      const n = Math.min(count - 1, Math.max(0, Math.floor((count * (part.left + part.width / 2 - frame.left)) / frame.width)));
      depths[n] = Math.max(depths[n], part.bottom - frame.top);
    }
    evenness = depths.reduce((sum, depth) => sum + depth) / (count * frame.height);
  }
  const isSqueezed = (cell) => linesOf(cell) > 2.5 && cell.innerText.length < 16 * linesOf(cell);
  const awkward = count > 1 && (all(".columns td>.cell").some(isSqueezed) || all(".columns>.block>.heading").some(isStranded));
  if (awkward) evenness /= 2;
  return [Math.max(least, scale * SLACK), Object.fromEntries(sizes), Object.fromEntries(shapes), evenness, openers, awkward];
}
