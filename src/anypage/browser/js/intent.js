// Tells what an author hid on purpose, or meant as ornament, from what is lost by accident.

const SPECK_PX = 1; // the size of the box that holds text for screen readers
const FAR_OFF_PX = 900; // as in `left: -9999px`
const WATERMARK_ALPHA = 0.35;
const WATERMARK_CONTRAST = 1.6;
const WATERMARK_SIZE_PX = 36;
const ON_POINTER = /:(hover|focus(-within|-visible)?)\b/g;
const LETTER = /[\p{L}\p{N}]/u;

function isStatedSpeck(element) {
  const stated = element.computedStyleMap();
  return ["width", "height", "max-height", "max-width"].some((name) => {
    const length = stated.get(name);
    return length.unit === "px" && length.value <= SPECK_PX;
  });
}

// Whether a rule fades the element in under the pointer or the focus, as it does a photo's caption.
function waitsForPointer(element, uses) {
  uses.hoverSelectors ??= [...element.ownerDocument.styleSheets]
    .flatMap(rulesOf)
    .filter((rule) => rule.style?.opacity > 0 && rule.selectorText?.match(ON_POINTER))
    .map((rule) => `:is(${rule.selectorText.replace(ON_POINTER, ":is(*)")})`);
  return uses.hoverSelectors.some((selector) => element.matches(selector));
}

// Whether an element, with all that is in it, is kept from sight on purpose.
function isConcealed(node, uses) {
  const { style, element, rect, parent } = node;
  if (!parent) return false;
  if (parent.concealed) return true;
  if (parent.tag === "details" && !parent.element.open && node.tag !== "summary") return true;
  // A script may have been meant to fade it in.
  if (uses.opacity && !node.opacity && (!uses.revealed || waitsForPointer(element, uses))) return true;
  if (node.clip?.index === node.index && Math.min(rect.width, rect.height) <= SPECK_PX && isStatedSpeck(element)) return true;
  if (node.floater === node) {
    if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) || style.clipPath === "inset(50%)") return true;
    if (node.r < -FAR_OFF_PX || node.b < -FAR_OFF_PX) return true;
  }
  // The back of a card that turns over.
  return uses.backface && style.backfaceVisibility === "hidden" && new DOMMatrix(style.transform).m33 < 0;
}

function isTextConcealed(node, size, lines) {
  const isFolded = node.tag === "details" && !node.element.open;
  const isIndentedAway = lines[0][0] < -FAR_OFF_PX && parseFloat(node.style.textIndent) < -FAR_OFF_PX;
  return node.concealed || node.hidden || isFolded || !size || isIndentedAway;
}

// A watermark, a scattered emoji, or lettering that is marked as artwork.
function isOrnament(node, size, color, ground) {
  const { floater, element } = node;
  const isArtwork = element.closest("[aria-hidden=true]") !== null;
  if (!floater) return isArtwork && node.drawn;
  if (isArtwork || !LETTER.test(floater.element.textContent)) return true;
  if (!color[3] || !(size >= WATERMARK_SIZE_PX || node.angle)) return false;
  if (color[3] <= WATERMARK_ALPHA) return true;
  // Text in the very colour of its ground is lost, whatever its size.
  const ratio = ground ? Math.exp(strengthOn(color, ground)) : Infinity;
  return ratio > 1.03 && ratio < WATERMARK_CONTRAST && Boolean(node.angle || size >= 2 * WATERMARK_SIZE_PX);
}
