// What colour an element shows at a point. Colours are [r, g, b, alpha]; null means unknown.

const CLEAR = [0, 0, 0, 0];
const THUMBNAIL = 48;
const scratch = new OffscreenCanvas(THUMBNAIL, THUMBNAIL).getContext("2d", {
  willReadFrequently: true,
});

function cached(compute, limit = 4000) {
  const known = new Map();
  return (key, ...rest) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= limit) known.clear();
      known.set(key, (value = compute(key, ...rest)));
    }
    return value;
  };
}

function drawn(draw, side) {
  scratch.clearRect(0, 0, THUMBNAIL, THUMBNAIL);
  draw();
  return scratch.getImageData(0, 0, side, side).data;
}

const colorOf = cached((css) => {
  if (css.startsWith("rgb")) {
    const [r, g, b, alpha = 1] = css.match(/[\d.]+/g).map(Number);
    return [r, g, b, alpha];
  }
  scratch.fillStyle = "transparent";
  scratch.fillStyle = css;
  const [r, g, b, alpha] = drawn(() => scratch.fillRect(0, 0, 1, 1), 1);
  return [r, g, b, alpha / 255];
});

// A picture that the page has. A placeholder's colours say nothing of the picture to come.
function assetAt(url) {
  return [...assets.values()].find((entry) => entry.url === url && !entry.isPlaceholder);
}

const thumbnailOf = cached((url) => {
  const image = assetAt(url)?.image;
  if (!image?.naturalWidth) return null;
  return drawn(() => scratch.drawImage(image, 0, 0, THUMBNAIL, THUMBNAIL), THUMBNAIL);
}, MAX_CACHED_ASSETS);

function over(top, below) {
  if (!top || top[3] >= 0.999) return top;
  if (!below) return top[3] > 0.8 ? [top[0], top[1], top[2], 1] : null;
  const alpha = top[3] + below[3] * (1 - top[3]);
  const mix = (i) => (top[i] * top[3] + below[i] * below[3] * (1 - top[3])) / alpha;
  return alpha ? [mix(0), mix(1), mix(2), alpha] : CLEAR;
}

function faded(color, opacity) {
  return color && opacity < 1 ? [color[0], color[1], color[2], color[3] * opacity] : color;
}

function luminance(color) {
  const linear = (c) => (c <= 10.3 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(color[0]) + 0.7152 * linear(color[1]) + 0.0722 * linear(color[2]);
}

function splitAtCommas(css) {
  const parts = [""];
  let depth = 0;
  for (const character of css) {
    depth += (character === "(") - (character === ")");
    if (character === "," && !depth) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim());
}

const STOP = /^((?:rgba?|color|oklab|oklch|lab|lch)\([^)]*\))\s*(.*)$/;

const layersOf = cached((css) =>
  splitAtCommas(css).map((layer) => {
    const [, kind = "none", inside = ""] = /^([\w-]+)\((.*)\)$/s.exec(layer) ?? [];
    const parts = splitAtCommas(inside);
    const stops = parts.flatMap((part) => {
      const [, color, places] = STOP.exec(part) ?? [];
      return color ? places.split(" ").map((place) => ({ color: colorOf(color), place })) : [];
    });
    return { kind, stops, url: inside.slice(1, -1), direction: STOP.test(parts[0]) ? "" : parts[0] };
  }),
);

function gradientAngle(direction, { width, height }) {
  if (direction.includes("deg")) return (parseFloat(direction) * Math.PI) / 180;
  if (!direction.startsWith("to ")) return Math.PI;
  const across = direction.includes("right") - direction.includes("left");
  const up = direction.includes("top") - direction.includes("bottom");
  return Math.atan2(across * (up ? height : 1), up * (across ? width : 1));
}

function linearColor({ stops, direction }, rect, x, y) {
  const angle = gradientAngle(direction, rect);
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const length = Math.abs(rect.width * sin) + Math.abs(rect.height * cos) || 1;
  const [dx, dy] = [x - rect.x - rect.width / 2, y - rect.y - rect.height / 2];
  const at = 0.5 + (dx * sin - dy * cos) / length;
  let [previous, from] = [stops[0].color, 0];
  for (const [i, { color, place }] of stops.entries()) {
    const stated = parseFloat(place) / (place.endsWith("%") ? 100 : length);
    const to = Math.max(from, Number.isNaN(stated) ? i / (stops.length - 1 || 1) : stated);
    if (at <= to) return blend([previous, color], [to - at, at - from + 1e-9].map(Math.abs));
    [previous, from] = [color, to];
  }
  return previous;
}

function blend(colors, weights) {
  const total = weights.reduce((a, b) => a + b);
  const sum = (of) => colors.reduce((s, color, i) => s + of(color) * weights[i], 0);
  const alpha = sum((color) => color[3]);
  if (!alpha) return CLEAR;
  return [...[0, 1, 2].map((i) => sum((color) => color[i] * color[3]) / alpha), alpha / total];
}

// Only a linear gradient that fills its box is evaluated. Any other layer that lets the colour
// beneath show through is taken for texture; the rest give their mean colour or are unknown.
function backgroundColorAt(style, rect, x, y) {
  let color = colorOf(style.backgroundColor);
  const layers = layersOf(style.backgroundImage);
  const sizes = splitAtCommas(style.backgroundSize);
  for (let i = layers.length - 1; i >= 0; i--) {
    const { kind, stops } = layers[i];
    const fills = /^(auto|cover|100% 100%|100%)$/.test(sizes[i % sizes.length]);
    if (kind === "linear-gradient" && stops.length && fills) {
      color = over(linearColor(layers[i], rect, x, y), color);
    } else if (kind === "url") {
      const covers = sizes[i % sizes.length] === "cover" && rect.height;
      const position = splitAtCommas(style.backgroundPosition)[i] ?? "";
      const image = covers && assetAt(layers[i].url)?.image;
      color = image ? over(imageColorAt(image, { objectFit: "cover", objectPosition: position }, rect, x, y), color) : null;
    } else if (stops.length && fills && stops.every((stop) => stop.color[3] > 0)) {
      color = over(blend(stops.map((stop) => stop.color), stops.map(() => 1)), color);
    }
  }
  return color;
}

function imageColorAt(image, style, rect, x, y) {
  const pixels = thumbnailOf(image.src);
  if (!pixels) return CLEAR;
  const ratios = [rect.width / image.naturalWidth, rect.height / image.naturalHeight];
  const scale = { cover: Math.max(...ratios), contain: Math.min(...ratios) }[style.objectFit];
  const anchors = style.objectPosition.split(" ").map((p) => (p.endsWith("%") ? parseFloat(p) : 50));
  const place = (offset, room, natural, anchor) => {
    const size = scale ? natural * scale : room;
    return Math.floor(((offset - ((room - size) * anchor) / 100) / size) * THUMBNAIL);
  };
  const column = place(x - rect.x, rect.width, image.naturalWidth, anchors[0]);
  const row = place(y - rect.y, rect.height, image.naturalHeight, anchors[1]);
  if (!(Math.min(column, row) >= 0 && Math.max(column, row) < THUMBNAIL)) return CLEAR;
  const i = (row * THUMBNAIL + column) * 4;
  return [pixels[i], pixels[i + 1], pixels[i + 2], pixels[i + 3] / 255];
}

function layerAt({ layers }, x, y) {
  return layers?.findLast((layer) => layer.x <= x && x <= layer.r && layer.y <= y && y <= layer.b);
}

function paintAt(node, x, y) {
  const { element, style, rect } = node;
  if (node.hidden || node.fillsText) return CLEAR;
  let color = node.varied ? backgroundColorAt(style, rect, x, y) : node.background;
  if (node.placeholder || layerAt(node, x, y)) color = null;
  else if (node.tag === "img") color = over(imageColorAt(element, style, rect, x, y), color);
  else if (node.shape) color = style.fill.startsWith("url") ? null : colorOf(style.fill);
  return faded(color, node.opacity * (node.shape ? +style.fillOpacity : 1));
}
