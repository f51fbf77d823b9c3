// Measures one text node: its lines, its ink, and what clips, covers and lies behind it.

const WHITE = [255, 255, 255, 1];
const HANGING = /[gjpqy,;Q]|[^\0-\u024f\u2000-\u20cf]/;
const BEYOND_LATIN = /[^\0-\u00ff\u2000-\u206f\p{M}\p{C}\p{Z}]/gu;
const EMOJI_ONLY = /^(?:\p{Emoji_Presentation}|\p{Emoji}\ufe0f|[\u200d\ufe0f ])+$/u; // these have their own colours
const EMPTY_CORNER_EM = 0.2; // few glyphs reach into the corners of their box
const OPAQUE = 0.7; // paint of this alpha covers text
const MAY_COVER = 0.4; // and paint of this alpha may, which pixels then decide
const pens = new WeakMap(); // a canvas sees the fonts of its own document

function penOf(doc) {
  if (!pens.has(doc)) {
    pens.set(doc, doc.createElement("canvas").getContext("2d", { willReadFrequently: true }));
  }
  return pens.get(doc);
}

// In ems: the font's ascent and height, and the height of its capitals.
const metricsOf = cached((font, doc) => {
  const pen = penOf(doc);
  pen.font = font;
  const m = pen.measureText("H");
  const height = (m.fontBoundingBoxAscent + m.fontBoundingBoxDescent) / 100;
  return [m.fontBoundingBoxAscent / 100, height, m.actualBoundingBoxAscent / 100];
});

// A character is missing if it draws exactly as one that is never assigned.
const isMissing = cached((key, font, character, doc) => {
  const pen = penOf(doc);
  pen.font = font.replace("100px", "20px");
  const pixels = (text) => {
    pen.clearRect(0, 0, 32, 32);
    pen.fillText(text, 2, 24);
    return pen.getImageData(0, 0, 32, 32).data;
  };
  const [glyph, notdef] = [pixels(character), pixels("\u{10FFFD}")];
  return glyph.every((value, i) => value === notdef[i]);
}, 50000);

// Bidirectional text gives several rectangles a line.
function linesOf(rects, upright) {
  const lines = [];
  for (let i = 0; i < rects.length; i++) {
    const { x, y, width, height } = rects[i];
    if (rects.length > 1 && !(width && height)) continue;
    const last = lines[lines.length - 1];
    if (upright && last && Math.abs(last[1] - y) < height / 8) {
      const left = Math.min(last[0], x);
      last[2] = Math.max(last[0] + last[2], x + width) - left;
      last[0] = left;
    } else lines.push([x, y, width, height]);
  }
  return lines;
}

function inkOf([x, y, w, h], node, size, [ascent, height, capital], hangs) {
  if (node.vertical) return [x + w / 2 - size * 0.4, y, size * 0.8, h];
  const tall = size * (capital + (hangs ? 0.18 : 0));
  if (!node.angle) return [x, y + (h * ascent) / height - size * capital, w, tall];
  const radians = (node.angle * Math.PI) / 180;
  const [sin, cos] = [Math.abs(Math.sin(radians)), Math.abs(Math.cos(radians))];
  const length = cos > sin ? (w - size * height * sin) / cos : (h - size * height * cos) / sin;
  return [x + (w - length) / 2, y + (h - tall) / 2, length, tall];
}

// Points along the middle of each line, at fractions of its length.
function pointsOn(ink, angle, fractions) {
  const [sin, cos] = [Math.sin((angle * Math.PI) / 180), Math.cos((angle * Math.PI) / 180)];
  return ink.flatMap(([x, y, w, h]) =>
    fractions.map((f) => [x + w / 2 + (f - 0.5) * w * cos, y + h / 2 + (f - 0.5) * w * sin]),
  );
}

// How far the farthest corner of a box lies outside a rounded corner.
function pastCorner([x, y, w, h], { outX, outY, rx, ry, cx, cy }) {
  const [dx, dy] = [((outX > 0 ? x + w : x) - cx) * outX, ((outY > 0 ? y + h : y) - cy) * outY];
  if (!(dx > 0 && dy > 0 && rx && ry)) return 0;
  return Math.hypot(dx, dy) * (1 - 1 / Math.hypot(dx / rx, dy / ry));
}

function clipOf(ink, node, size) {
  let worst = [0, -1];
  for (let clip = node.clip; clip; clip = clip.outer) {
    for (const [x, y, w, h] of node.angle ? pointsOn(ink, node.angle, [0, 1]).map((p) => [...p, 0, 0]) : ink) {
      let cut = Math.max(clip.left - x, x + w - clip.right, clip.top - y, y + h - clip.bottom);
      for (const corner of clip.corners) cut = Math.max(cut, pastCorner([x, y, w, h], corner) - EMPTY_CORNER_EM * size);
      if (cut > worst[0]) worst = [cut, clip.index];
    }
  }
  return worst;
}

// Only the right and bottom count: a designer pulls a headline up or left with a negative margin.
function spillOf(ink, node, page) {
  const { panel, filled } = node;
  if (node.angle) return [0, panel?.index ?? -1];
  const past = ({ r, b }, lines) => lines.reduce((most, [x, y, w, h]) => Math.max(most, x + w - r, y + h - b), 0);
  let worst = [panel ? past(panel, ink) : 0, panel?.index ?? -1];
  // A frame that is drawn over the page counts where a line crosses it with no fill behind that line.
  for (const frame of page.frames) {
    if (node.floater || (filled && !isWithin(frame.owner, filled))) continue;
    const crossing = past(frame, ink.filter(([x, y]) => x < frame.r && y < frame.b));
    if (crossing > worst[0]) worst = [crossing, frame.index];
  }
  return worst;
}

function isWithin(node, ancestor) {
  return ancestor.index <= node.index && node.index <= ancestor.last;
}

// Whether anything but its ancestors is painted where the text is, or it overruns a painted one.
function isTangled(node, lines, page) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y, w, h] of lines) {
    [left, right] = [Math.min(left, x + 1), Math.max(right, x + w - 1)];
    [top, bottom] = [Math.min(top, y + h * 0.4), Math.max(bottom, y + h * 0.6)];
  }
  for (const painter of page.painters) {
    const { x, y, r, b } = painter;
    if (!isWithin(node, painter)) {
      if (x < right && r > left && y < bottom && b > top) return true;
    } else if (painter.index && (x > left || r < right || y > top || b < bottom)) return true;
  }
  if (page.layers.some(({ x, y, r, b }) => x < right && r > left && y < bottom && b > top)) return true;
  return node.shaped >= 0;
}

function ancestorsOf(node) {
  const stack = [];
  for (; node; node = node.parent) stack.push(node);
  return stack;
}

function colorUnder(stack, page, x, y) {
  return stack.reduceRight((below, node) => over(paintAt(node, x, y), below), page.ground(x, y));
}

// How surely an element that was hit hides what is beneath it at a point: 1, 0, or 0.5 for maybe.
function coverBy(above, node, x, y) {
  const layer = layerAt(above, x, y);
  if (above.placeholder) return above.opacity > OPAQUE ? 1 : 0;
  // An ancestor is above its text only through a pseudo-element.
  const paint = layer ? (layer.varied ? null : layer.color) : isWithin(node, above) ? CLEAR : paintAt(above, x, y);
  const alpha = paint ? paint[3] : (layer ?? above).opacity;
  if (alpha <= MAY_COVER) return 0;
  return paint && alpha > OPAQUE && !(layer?.isVeiled || isVeiled(above.style)) ? 1 : 0.5;
}

// Hit testing follows paint order, so it tells what is above the text from what is beneath it.
function look(node, page, [x, y], tangled) {
  const hits = tangled ? page.doc.elementsFromPoint(x, y).map((e) => page.byElement.get(e)) : [];
  const stack = hits.filter(Boolean);
  const at = stack.indexOf(node);
  if (at < 0) {
    const cut = hits.length > 0 && node.shaped >= 0 && !node.isGenerated;
    return { cut, backdrop: colorUnder(ancestorsOf(node), page, x, y) };
  }
  const covers = stack.slice(0, at).map((above) => coverBy(above, node, x, y));
  // A hit on the text's own pseudo-element is reported as a hit on the text.
  const own = layerAt(node, x, y);
  const isUnderOwn = own && !own.isBeneath && (own.varied ? own.opacity : own.color[3]) > MAY_COVER;
  return {
    coverer: stack[covers.indexOf(1)],
    suspect: stack[covers.indexOf(0.5)] ?? (isUnderOwn ? node : undefined),
    backdrop: colorUnder(stack.slice(at), page, x, y),
  };
}

function surroundingsOf(node, lines, ink, page) {
  const tangled = isTangled(node, lines, page);
  if (!tangled && !node.onVaried) {
    return [{ backdrop: (node.backdrop ??= colorUnder(ancestorsOf(node), page, 0, 0)) }];
  }
  const some = ink.length > 6 ? ink.filter((_, i) => i % Math.ceil(ink.length / 6) === 0) : ink;
  const points = pointsOn(some, node.angle, [0.04, 0.27, 0.5, 0.73, 0.96]);
  return points.map((point) => look(node, page, point, tangled));
}

// The backdrop that gives the least contrast, bar the worst fifth of the samples.
function weakestBackdrop(samples, color) {
  const known = samples.map((sample) => sample.backdrop).filter(Boolean);
  if (known.length < 2) return samples.length > 1 ? null : (known[0] ?? null);
  return known.sort((a, b) => strengthOn(color, a) - strengthOn(color, b))[Math.floor(known.length / 5)];
}

// The logarithm of a colour's contrast on a backdrop.
function strengthOn(color, backdrop) {
  return Math.abs(Math.log((luminance(over(color, backdrop)) + 0.05) / (luminance(backdrop) + 0.05)));
}

// The colour of a text's glyphs, or of their outline if they are hollow. Null if it is unknown.
function glyphColorOf(node, [x, y, w, h], uses) {
  const { style, filler } = node;
  const fill = node.drawn ? style.fill : uses.webkit ? style.webkitTextFillColor : style.color;
  if (fill.startsWith("url")) return null;
  let color = colorOf(fill);
  if (filler) color = over(color, backgroundColorAt(filler.style, filler.rect, x + w / 2, y + h / 2));
  if (color && !color[3]) {
    if (node.drawn) color = colorOf(style.stroke);
    else if (parseFloat(style.webkitTextStrokeWidth) > 0) color = colorOf(style.webkitTextStrokeColor);
  }
  return faded(color, node.opacity);
}

function lineTextsOf(textNode, range, lines) {
  if (lines.length === 1) return [textNode.data.replace(/[ \t\r\n]+/g, " ")];
  const texts = lines.map(() => "");
  let [offset, line] = [0, 0];
  for (const character of textNode.data) {
    range.setStart(textNode, offset);
    range.setEnd(textNode, (offset += character.length));
    const rect = /\S/.test(character) && [...range.getClientRects()].pop();
    if (rect) {
      const away = ([x, y, w, h]) =>
        Math.max(x - rect.x, rect.right - x - w, y - rect.y, rect.bottom - y - h);
      while (line + 1 < lines.length && away(lines[line]) > 1 && away(lines[line + 1]) < away(lines[line])) line++;
    }
    texts[line] += character;
  }
  return texts.map((text) => text.replace(/[ \t\r\n]+/g, " "));
}

function measureText(textNode, node, page) {
  const { doc, range, uses } = page;
  const { style } = node;
  const text = textNode.data.replace(/\s+/g, " ").trim();
  range.selectNodeContents(textNode);
  const lines = linesOf(range.getClientRects(), !node.angle && !node.vertical);
  if (!lines.length) return null;
  const [stack, weight] = [style.fontFamily, Math.round(style.fontWeight)];
  const italic = style.fontStyle !== "normal";
  const size = parseFloat(style.fontSize) * node.scale;
  if (isTextConcealed(node, size, lines)) return null;
  const font = `${italic ? "italic " : ""}${weight} 100px ${stack}`;
  // A page's own fonts may share a name with another page's, so they are never cached by it.
  const key = uses.ownFonts ? `${font},"${Math.random()}"` : font;
  const metrics = metricsOf(key, doc);
  const hangs = HANGING.test(text) && !(uses.transform && style.textTransform === "uppercase");
  const ink = lines.map((line) => inkOf(line, node, size, metrics, hangs));
  const samples = surroundingsOf(node, lines, ink, page);
  const covers = samples.filter((sample) => sample.coverer);
  const cuts = samples.filter((sample) => sample.cut).length;
  const clip = cuts ? [(cuts / samples.length) * ink[0][2], node.shaped] : clipOf(ink, node, size);
  const known = EMOJI_ONLY.test(text) ? null : glyphColorOf(node, ink[0], uses);
  const color = known ?? faded(colorOf(style.color), node.opacity);
  const backdrop = known && weakestBackdrop(samples, color);
  const outlined =
    node.opacity > 0.2 &&
    ((uses.shadow && style.textShadow !== "none") ||
      (uses.webkit && parseFloat(style.webkitTextStrokeWidth) > 0) ||
      (node.drawn && style.stroke !== "none") ||
      node.filler !== null);
  const ground = backdrop ?? (known && color[3] < 0.05 ? WHITE : null);
  const coverer = covers[0]?.coverer ?? samples.find((sample) => sample.suspect)?.suspect;
  const [spill, panel] = spillOf(ink, node, page);
  const rare = new Set(text.match(BEYOND_LATIN));
  let block = node;
  while (block.parent && /^(inline|contents|ruby)$/.test(block.style.display)) block = block.parent;
  return [
    node.index, block.index, text.toWellFormed(), lines.map(rounded), ink.map(rounded), stack,
    round(size), weight, italic, rgb(ground ? over(color, ground) : color), ground && rgb(ground),
    outlined, round(node.angle), round(clip[0]), clip[1],
    covers.length / samples.length, coverer?.index ?? -1,
    [...rare].filter((character) => isMissing(key + character, font, character, doc)).join(""),
    page.options.line_texts ? lineTextsOf(textNode, range, lines) : [],
    round(spill), panel, isOrnament(node, size, color, ground), node.filler?.index ?? -1,
  ];
}
