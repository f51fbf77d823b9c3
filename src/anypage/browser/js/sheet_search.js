// Tells the sheets of a file from the backdrop, wrappers and controls around them.

const SMALLEST_SHEET = [200, 90]; // anything less is a button or a badge
const SHEET_NAME = /slide|page|sheet/i;
const CONTROLS = "button,select,input[type=button],input[type=submit],[role=button]";
const TEXT_ELEMENTS = "h1,h2,h3,h4,h5,h6,p,span,a";
const PICTURES = "img,svg,[data-missing]";
// What a deck shows beside its slides: "3 / 12", arrows, "Use the arrow keys".
const DECK_CHROME = /^\W*(\p{L}+\s)?\d*\s*(\/|of)\s*\d*\W*$|[←→]|arrow keys/iu;
const ALIKE_PX = 2;
const FILLS = 0.7; // of its holder's area: a slide does, a card among others does not

const wordsOf = (element) => (element.localName === "style" ? "" : element.textContent.trim());
const isFloating = (element) => /absolute|fixed/.test(styleOf(element).position);
const isFixedSize = (element) => fixedLength(element, "width") && fixedLength(element, "height");
const hasAutoHeight = (element) => `${element.computedStyleMap().get("height")}` === "auto";
const areaOf = (element) => element.offsetWidth * element.offsetHeight;

function isShown(element) {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

function isSheetSized(element) {
  const sides = [element.offsetWidth, element.offsetHeight];
  return Math.max(...sides) >= SMALLEST_SHEET[0] && Math.min(...sides) >= SMALLEST_SHEET[1];
}

// A button, or a bar that holds only buttons and a counter.
function isControl(element) {
  if (element.matches(CONTROLS)) return true;
  const controls = [...element.querySelectorAll(CONTROLS)];
  const rest = controls.reduce((text, control) => text.replace(wordsOf(control), ""), wordsOf(element)).trim();
  if (!rest) return controls.length > 0 && !element.querySelector("img");
  return rest.length < 80 && DECK_CHROME.test(rest) && (controls.length > 0 || isFloating(element));
}

// Whether a reader would miss it. Pictures that float outside a sheet belong to the backdrop.
function holdsContent(element) {
  if (/[\p{L}\p{N}]/u.test(wordsOf(element))) return !isControl(element);
  const isPictorial = wordsOf(element) || element.matches(PICTURES) || element.querySelector(PICTURES);
  return Boolean(isPictorial) && !isFloating(element) && !isControl(element);
}

function hasOwnWords(element) {
  return [...element.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
}

// The body, and each element below it that holds everything which shows.
function spineOf(body) {
  const spine = [body];
  for (let holder = body; !hasOwnWords(holder); ) {
    let only = null;
    for (const child of holder.children) {
      if (styleOf(child).display === "none" || !holdsContent(child)) continue;
      if (only) return spine;
      only = child;
    }
    if (!only || only.offsetWidth === undefined) break;
    spine.push((holder = only));
  }
  return spine;
}

// The largest group of a holder's children that share a class or, failing that, a tag.
function lookalikesIn(holder) {
  const groups = new Map();
  for (const child of holder.children) {
    if (child.offsetWidth === undefined || child.localName === "style") continue;
    const isPlain = !child.classList.length || child.localName === "section";
    for (const key of [...child.classList, ...(isPlain ? [`<${child.localName}`] : [])]) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(child);
    }
  }
  const [name, members] = [...groups].reduce((a, b) => (b[1].length > a[1].length ? b : a), ["", []]);
  return { members, isNamed: SHEET_NAME.test(name) || name === "<section" };
}

function hasStatedHeight(element) {
  const stated = element.computedStyleMap();
  return ["height", "aspect-ratio"].some((name) => `${stated.get(name)}` !== "auto") ||
    fixedLength(element, "min-height") > 0 || isFloating(element);
}

// Whether siblings that all show are sheets, and not the bands or cards of one.
function areSheets(members, isNamed, broken) {
  const [first, second] = members;
  const isAlike = (member) =>
    Math.abs(member.offsetWidth - first.offsetWidth) <= ALIKE_PX && isSheetSized(member) && hasStatedHeight(member);
  if (!members.every(isAlike)) return false;
  if (members.some((member) => broken.has(member))) return true;
  const window = first.ownerDocument.defaultView;
  const least = (member) => fixedLength(member, "min-height") || member.offsetHeight;
  if (members.some((member) => Math.abs(least(member) - least(first)) > ALIKE_PX)) return false;
  if (Math.abs(least(first) - window.innerHeight) <= ALIKE_PX && first.offsetWidth > window.innerWidth / 2) return true;
  if (isNamed && SHEET_NAME.test(first.className)) return true;
  const [a, b] = [first, second].map((member) => member.getBoundingClientRect());
  return members.every(isFixedSize) && Math.max(b.top - a.bottom, b.left - a.right) > ALIKE_PX;
}

// The sheets or slides that a file consists of, or null if it is one page.
// `broken` holds the elements that print rules give a page of their own.
function seriesIn(body, broken = new Set()) {
  let bounds = null; // the innermost wrapper of a fixed size
  for (const holder of spineOf(body)) {
    if (isFixedSize(holder)) bounds = holder;
    const { members, isNamed } = lookalikesIn(holder);
    if (members.length < 2 || hasOwnWords(holder)) continue;
    const shown = members.filter(isShown);
    if (bounds && shown.length && areaOf(shown[0]) < FILLS * areaOf(bounds)) continue;
    const isStray = (child) =>
      !members.includes(child) && isShown(child) && !isFloating(child) && holdsContent(child);
    if ([...holder.children].some(isStray) || members.filter(wordsOf).length < 2) continue;
    if (shown.length > 1 ? areSheets(shown, isNamed, broken) : isNamed && shown.every(isSheetSized)) {
      return shown.length > 1 ? shown : members;
    }
  }
  return null;
}

function isOpaque(element) {
  const style = styleOf(element);
  return colorOf(style.backgroundColor)[3] > 0.85 || style.backgroundImage !== "none";
}

function isOutlined(element) {
  const style = styleOf(element);
  return style.boxShadow !== "none" || parseFloat(style.borderLeftWidth) > 0;
}

// The one element that is the page, or null if the page is the whole window.
// `fluid` holds the elements that are as wide as any window, such as those of 100vw.
function sheetIn(body, fluid) {
  let column = null; // the outermost wrapper that limits the width but shows no edge
  for (const element of spineOf(body)) {
    if (element.matches(TEXT_ELEMENTS)) break;
    if (fluid.has(element) || !(element === body || isSheetSized(element))) continue;
    if (isFixedSize(element)) return element;
    if (element !== body && (isOpaque(element) || isOutlined(element))) return element;
    if (fixedLength(element, "width") || fixedLength(element, "max-width")) column ??= element;
  }
  return column;
}
