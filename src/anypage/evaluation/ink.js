// Where the ink of each marker would be in Design2Code's renders, and its colour on the page.
// Returns the page's size, and [marker, left, top, right, bottom, colour] for each that has text.
// A colour of null means that only pixels can tell; the box then holds all that may be ink.
(doc, { selector, first, colors }) => {
  const SOLID = 250; // the alpha from which a pixel passes for ink
  const LEAST_SOLID_SHARE = 0.1; // in thinner type, chance decides which pixels those are
  const SAMPLE_PX = 64; // larger type is sampled at this size
  const EDGE_PX = 1; // the rim of a glyph, which is too faint to pass
  const SIDES = ["Top", "Right", "Bottom", "Left"];
  const CLEAR = "rgba(0, 0, 0, 0)";
  const CASES = {
    uppercase: (text) => text.toUpperCase(),
    lowercase: (text) => text.toLowerCase(),
    capitalize: (text) => text.replace(/(?<!\S)\S/gu, (initial) => initial.toUpperCase()),
  };
  const styleOf = (element, pseudo) => doc.defaultView.getComputedStyle(element, pseudo);
  const pen = doc.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const range = doc.createRange();
  const root = doc.documentElement;
  const page = { left: 0, top: 0, right: root.scrollWidth, bottom: root.scrollHeight };
  const isInside = (a, b) => a.left >= b.left && a.top >= b.top && a.right <= b.right && a.bottom <= b.bottom;
  const padded = ({ left, top, right, bottom }, by) => ({ left: left - by, top: top - by, right: right + by, bottom: bottom + by });
  const union = (boxes) =>
    boxes.reduce((a, b) => ({
      left: Math.min(a.left, b.left), top: Math.min(a.top, b.top),
      right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom),
    }));
  const rgba = (css) => (css.startsWith("rgb") ? [...css.match(/[\d.]+/g).map(Number), 1] : null);
  const fontOf = (style, size) => `${style.fontStyle} ${style.fontWeight} ${size}px ${style.fontFamily}`;
  const textsOf = (element) => [...element.childNodes].filter((n) => n.nodeType === 3 && n.data.trim());

  function remembered(compute) {
    const known = new Map();
    return (key) => (known.has(key) ? known.get(key) : known.set(key, compute(key)).get(key));
  }

  // The box to which an element's content is clipped; null under an effect that boxes cannot tell.
  const clipOf = remembered((element) => {
    const [style, outer] = [styleOf(element), element === root ? page : clipOf(element.parentElement)];
    const effects = ["filter", "maskImage", "clipPath", "rotate", "scale", "webkitBoxReflect"];
    const isPlain =
      effects.every((name) => (style[name] ?? "none") === "none") &&
      /^(none|matrix\(1, 0, 0, 1, .*)$/.test(style.transform) &&
      `${style.mixBlendMode} ${style.clip} ${style.zoom} ${style.contentVisibility}` === "normal auto 1 visible";
    if (!outer || !isPlain) return null;
    if (style.overflow === "visible" && !/paint|content|strict/.test(style.contain)) return outer;
    const own = element.getBoundingClientRect();
    return {
      left: Math.max(outer.left, own.left), top: Math.max(outer.top, own.top),
      right: Math.min(outer.right, own.right), bottom: Math.min(outer.bottom, own.bottom),
    };
  });

  // Whether an element is faded, by itself or an ancestor, in the marker renders.
  const staysFaded = remembered(
    (element) =>
      !!element && ((!inks.has(element) && styleOf(element).opacity < 1) || staysFaded(element.parentElement)),
  );

  const pseudosOf = remembered((element) =>
    ["::before", "::after"].map((name) => styleOf(element, name)).filter((s) => s.content !== "none"),
  );

  const isPainted = remembered((element) => {
    const style = styleOf(element);
    return (
      style.backgroundColor !== CLEAR || style.backgroundImage !== "none" || style.backdropFilter !== "none" ||
      element.localName === "img" || !!element.ownerSVGElement ||
      pseudosOf(element).some((pseudo) => pseudo.position !== "static")
    );
  });

  // Whether a pseudo-element of its own may lie over an element's text, or restyle a part of it.
  const restylesStart = /:first-l/.test(root.innerHTML);
  const isDressed = remembered((element) => {
    const { fontSize, color } = styleOf(element);
    const isLarge = ({ width, height }) => Math.min(parseFloat(width), parseFloat(height)) >= parseFloat(fontSize);
    const differs = (style) => style.fontSize !== fontSize || style.color !== color;
    return (
      pseudosOf(element).some((p) => p.position !== "static" && !(p.zIndex < 0) && isLarge(p)) ||
      (restylesStart && ["::first-letter", "::first-line"].some((name) => differs(styleOf(element, name))))
    );
  });

  // Only what is in the window can be hit, so a point in the overflow is scrolled to.
  function hitsAt(x, y) {
    const view = doc.defaultView;
    if (x < view.innerWidth - 1 && y < view.innerHeight - 1) return doc.elementsFromPoint(x, y);
    view.scrollTo({ left: x - 1, top: y - 1, behavior: "instant" });
    const hits = doc.elementsFromPoint(x - view.scrollX, y - view.scrollY);
    view.scrollTo({ left: 0, top: 0, behavior: "instant" });
    return hits;
  }

  // The colour that an element's text shows at a point, or null. Hits come in the order of paint.
  function colorAt(element, x, y) {
    const hits = hitsAt(x, y);
    const at = hits.indexOf(element);
    if (at < 0 || hits.slice(0, at).some((above) => isPainted(above))) return null;
    const color = rgba(styleOf(element).webkitTextFillColor);
    if (!color) return null;
    let [alpha, opacity] = [color[3], 1];
    for (let e = element; e; e = e.parentElement) {
      if (styleOf(e).opacity < 1 && isPainted(e)) return null;
      opacity *= styleOf(e).opacity;
    }
    if ((alpha *= opacity) === 1) return color.slice(0, 3);
    const below = hits.slice(at).find((hit) => isPainted(hit));
    const flat = below && styleOf(below).backgroundImage === "none" && !pseudosOf(below).length;
    const backdrop = flat && !below.ownerSVGElement && below.localName !== "img" && rgba(styleOf(below).backgroundColor);
    if (!backdrop || backdrop[3] < 1) return null;
    return [0, 1, 2].map((i) => color[i] * alpha + backdrop[i] * (1 - alpha));
  }

  // Whether a text's strokes fill whole pixels. Latin words are all judged by one sample.
  const sturdiness = new Map();
  function isSturdy(text, style) {
    const size = Math.min(parseFloat(style.fontSize), SAMPLE_PX);
    const sample = /[a-z]{3}/i.test(text) ? "Hoan" : text.slice(0, 4);
    const key = fontOf(style, size) + sample;
    if (!sturdiness.has(key)) sturdiness.set(key, solidShare(sample, style, size) > LEAST_SOLID_SHARE);
    return sturdiness.get(key);
  }

  function solidShare(sample, style, size) {
    pen.font = fontOf(style, size);
    pen.clearRect(0, 0, 300, 150);
    pen.fillText(sample, size / 4, size);
    const { data } = pen.getImageData(0, 0, size * 4 + 1, size * 1.3 + 1);
    let [solid, touched] = [0, 0];
    for (let i = 3; i < data.length; i += 4) {
      if (data[i]) touched++;
      if (data[i] >= SOLID) solid++;
    }
    return solid / touched;
  }

  // The first offset in a text whose character lies on a line that starts below `top`.
  function offsetBelow(node, top) {
    let [low, high] = [node.data.search(/\S/), node.data.length];
    range.setStart(node, low);
    while (low < high) {
      const middle = (low + high) >> 1;
      range.setEnd(node, middle + 1);
      if ([...range.getClientRects()].some((line) => line.width && line.top > top)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  // The first line gives the top and the left bearing, and the last the bottom and the right one.
  function glyphBounds(node, lines, style) {
    const [all, lastTop] = [union(lines), lines.at(-1).top];
    const wraps = lastTop > all.top;
    const metrics = (text) => pen.measureText(CASES[style.textTransform]?.(text.trim()) ?? text.trim());
    pen.font = fontOf(style, parseFloat(style.fontSize));
    const first = metrics(wraps ? node.data.slice(0, offsetBelow(node, all.top)) : node.data);
    const last = wraps ? metrics(node.data.slice(offsetBelow(node, lastTop - 0.5))) : first;
    return {
      left: all.left - first.actualBoundingBoxLeft,
      top: all.top + first.fontBoundingBoxAscent - first.actualBoundingBoxAscent,
      right: all.right - (last.width - last.actualBoundingBoxRight) - (parseFloat(style.letterSpacing) || 0),
      bottom: all.bottom - last.fontBoundingBoxDescent + last.actualBoundingBoxDescent,
    };
  }

  // A text node's glyphs: their bounds, and their colour if that is sure.
  function readText(node) {
    const [element, style] = [node.parentElement, styleOf(node.parentElement)];
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    const lines = [...range.getClientRects()].filter((line) => line.width && line.height);
    if (!lines.length || style.visibility !== "visible") return null;
    const size = parseFloat(style.fontSize);
    const unsure = { lines, around: padded(union(lines), size), color: null };
    const text = node.data.trim();
    const isOrdinary =
      style.writingMode === "horizontal-tb" && style.fontVariantCaps === "normal" && !element.ownerSVGElement &&
      !parseFloat(style.webkitTextStrokeWidth) && !/\p{Emoji_Presentation}|\ufe0f/u.test(text);
    if (!isOrdinary || isDressed(element) || staysFaded(element)) return unsure;
    if (!isSturdy(text, style)) return unsure;
    const box = glyphBounds(node, lines, style);
    const clip = clipOf(element);
    if (!clip || !isInside(box, clip)) return unsure;
    const colors = lines.flatMap(({ x, y, width, height }) =>
      [0.03, 0.5, 0.97].map((along) => colorAt(element, x + width * along, y + height / 2)),
    );
    const isEven = colors.every((color) => color && `${color}` === `${colors[0]}`);
    return isEven ? { ...unsure, box: padded(box, -EDGE_PX), color: colors[0] } : unsure;
  }

  // Where glyphs of two texts meet, their markers blend.
  function doubtCollisions(parts) {
    const cores = parts.flatMap((part) =>
      part.lines.map(({ left, right, top, height }) => ({ part, left, right, top: top + height * 0.3, bottom: top + height * 0.7 })),
    );
    cores.sort((a, b) => a.top - b.top);
    for (const [i, a] of cores.entries()) {
      for (let j = i + 1; j < cores.length && cores[j].top < a.bottom; j++) {
        const b = cores[j];
        const shared = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        if (a.part !== b.part && shared > EDGE_PX) a.part.color = b.part.color = null;
      }
    }
  }

  // Whether anything of a style but its text is drawn in a colour, as `currentColor` does.
  const draws = (style, color) =>
    SIDES.some((side) => parseFloat(style[`border${side}Width`]) && style[`border${side}Color`] === color) ||
    (style.outlineStyle !== "none" && style.outlineColor === color) ||
    [style.backgroundImage, style.boxShadow, style.textShadow].some((value) => value.includes(color));

  // A box that holds whatever else an element draws in a marker's colour, or null if nothing.
  function otherInk(element, color) {
    const style = styleOf(element);
    const own = () => padded(element.getBoundingClientRect(), 3 * parseFloat(style.fontSize));
    const isInk = (pseudo) =>
      draws(pseudo, color) || pseudo.backgroundColor === color || (pseudo.content !== '""' && pseudo.color === color);
    const pseudos = pseudosOf(element).filter(isInk);
    if (pseudos.some((pseudo) => pseudo.position !== "static") && style.position === "static") return page;
    const isListed = style.display.includes("list-item") && style.listStyleType !== "none";
    const isShape =
      element.localName === "use" ||
      (element.ownerSVGElement && [style.fill, style.stroke].some((p) => p === color || p === "currentcolor"));
    const shows = pseudos.length || isShape || draws(style, color) || (isListed && styleOf(element, "::marker").color === color);
    return shows && element.checkVisibility() ? own() : null;
  }

  const inks = new Map(); // by marked element
  for (const [index, element] of [...doc.querySelectorAll(selector)].entries()) {
    inks.set(element, { number: first - index, elements: [] });
  }
  const sheet = "*,::before,::after{pointer-events:auto!important;transition:none!important}";
  doc.head.append(Object.assign(doc.createElement("style"), { textContent: sheet }));
  const texts = new Map();
  for (const element of doc.body.querySelectorAll("*")) {
    inks.get(element.closest(selector))?.elements.push(element);
    texts.set(element, textsOf(element).map(readText).filter(Boolean));
  }
  doubtCollisions([...texts.values()].flat());
  // `colors` holds the markers that have text; the ink of the others makes no block.
  for (const [element, { number }] of inks) element.style.setProperty("color", colors[number] ?? "#000", "important");
  const found = [];
  for (const [marked, { number, elements }] of inks) {
    if (!colors[number]) continue;
    const { color } = styleOf(marked);
    const own = elements.filter((element) => styleOf(element).color === color);
    const isInk = (element) => element.ownerSVGElement || styleOf(element).webkitTextFillColor === color;
    const parts = own.filter(isInk).flatMap((element) => texts.get(element));
    const others = own.map((element) => otherInk(element, color)).filter(Boolean);
    if (!parts.length && !others.length) continue;
    const isSure = !others.length && parts.every((part) => part.color && `${part.color}` === `${parts[0].color}`);
    const { left, top, right, bottom } = union([...parts.map((part) => (isSure ? part.box : part.around)), ...others]);
    found.push([number, left, top, right, bottom, isSure ? parts[0].color : null]);
  }
  return [page.right, page.bottom, found];
}
