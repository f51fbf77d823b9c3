// Rewrites a designed page in the paper's dialect: div, p and img, in flex and grid that do not wrap.
// Returns a tree of [tag, class, style, content], where content is children, a text, or for a
// picture [source, alt] or [SVG, what `seen` says of it]; or null if the page's layout cannot be said in that dialect.
(doc) => {
  const view = doc.defaultView;
  const INHERITED = "color font-family font-size font-weight font-style line-height letter-spacing text-align text-transform text-shadow white-space writing-mode".split(" ");
  const OWN = {
    "background-color": "rgba(0, 0, 0, 0)", "background-image": "none", "border-radius": "0px", "box-shadow": "none", "clip-path": "none",
    opacity: "1", overflow: "visible", transform: "none", rotate: "none", scale: "none", translate: "none", padding: "0px",
    flex: "0 1 auto", "align-self": "auto", "justify-self": "auto", "grid-area": "auto", "text-decoration-line": "none",
  }; // prettier-ignore
  const CONTAINER = { gap: "normal", "align-items": "normal", "justify-content": "normal", "align-content": "normal", "justify-items": "normal" };
  const SIZES = { width: "auto", height: "auto", "min-height": "auto", "max-width": "none", "max-height": "none", "aspect-ratio": "auto" };
  const PAINTS = "fill stroke stroke-width stroke-linecap stroke-linejoin stroke-dasharray stroke-dashoffset opacity fill-opacity stroke-opacity stop-color stop-opacity vector-effect".split(" ");
  const SIDES = ["top", "right", "bottom", "left"];
  class Unwritable extends Error {}

  const isPlaced = (style) => /absolute|fixed/.test(style.position);
  const changed = (defaults, read) => Object.fromEntries(Object.keys(defaults).map((name) => [name, read(name)]).filter(([name, value]) => value !== defaults[name]));

  function looks(style, parent) {
    const own = changed(OWN, (name) => style.getPropertyValue(name));
    for (const name of INHERITED) {
      if (style.getPropertyValue(name) !== parent?.getPropertyValue(name)) own[name] = style.getPropertyValue(name);
    }
    if (own["background-image"]) for (const name of ["size", "position", "repeat"]) own[`background-${name}`] = style.getPropertyValue(`background-${name}`);
    if (style.maskImage !== "none") own.mask = style.mask;
    const borders = SIDES.map((side) => style.getPropertyValue(`border-${side}`));
    if (new Set(borders).size === 1 && !borders[0].startsWith("0px")) own.border = borders[0];
    else borders.forEach((border, n) => border.startsWith("0px") || (own[`border-${SIDES[n]}`] = border));
    return own;
  }

  function drawing(svg) {
    const copy = svg.cloneNode(true);
    const copies = [copy, ...copy.querySelectorAll("*")];
    [svg, ...svg.querySelectorAll("*")].forEach((shape, n) => {
      const [style, parent] = [view.getComputedStyle(shape), n && view.getComputedStyle(shape.parentNode)];
      for (const name of ["class", "style"]) copies[n].removeAttribute(name);
      for (const name of PAINTS) {
        const value = style.getPropertyValue(name);
        if (!n && name === "opacity") continue;
        if (shape.hasAttribute(name) || !parent || value !== parent.getPropertyValue(name)) copies[n].setAttribute(name, value);
      }
    });
    copy.setAttribute("width", Math.max(1, svg.clientWidth));
    copy.setAttribute("height", Math.max(1, svg.clientHeight));
    return new view.XMLSerializer().serializeToString(copy);
  }

  // The fields of alt_text.Artwork.
  function seen(svg) {
    const [inks, shapes] = [new Map(), {}];
    for (const shape of svg.querySelectorAll("path,rect,circle,ellipse,line,polyline,polygon")) {
      const [style, box] = [view.getComputedStyle(shape), shape.getBoundingClientRect()];
      shapes[shape.localName] = (shapes[shape.localName] ?? 0) + 1;
      const paint = style.fill === "none" || shape.localName === "line" ? style.stroke : style.fill;
      inks.set(paint, (inks.get(paint) ?? 0) + box.width * box.height);
    }
    const painter = new view.OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const colors = [...inks.keys()].filter((paint) => view.CSS.supports("color", paint));
    colors.sort((a, b) => inks.get(b) - inks.get(a));
    const channels = (paint) => {
      painter.clearRect(0, 0, 1, 1);
      painter.fillStyle = paint;
      painter.fillRect(0, 0, 1, 1);
      return [...painter.getImageData(0, 0, 1, 1).data];
    };
    const [box, page] = [svg, doc.querySelector(".page")].map((element) => element.getBoundingClientRect());
    const [across, down] = [(x) => (x - page.left) / page.width, (y) => (y - page.top) / page.height];
    return {
      icon: svg.dataset.icon ?? (svg.matches(".icon") ? "icon" : ""),
      is_subject: svg.parentNode.matches(".drawing"),
      name: svg.classList[0] ?? "",
      colors: colors.slice(0, 8).map(channels).filter((color) => color[3]).map((color) => color.slice(0, 3)),
      shapes,
      box: [across(box.left), down(box.top), across(box.right), down(box.bottom)],
      aspect: box.width / Math.max(1, box.height),
    };
  }

  // Ornament that was positioned becomes a layer of a one-cell grid, and takes no room there.
  function layer(node, style, holder) {
    const [width, height] = [parseFloat(style.width), parseFloat(style.height)];
    const left = parseFloat(style.left) + parseFloat(style.marginLeft) - parseFloat(holder.paddingLeft);
    const top = parseFloat(style.top) + parseFloat(style.marginTop) - parseFloat(holder.paddingTop);
    const margin = [top, -left - width, -top - height, left].map((length) => `${length || 0}px`).join(" ");
    Object.assign(node[2], { "grid-area": "1 / 1", "align-self": "start", "justify-self": "left", width: style.width, height: style.height, margin, position: "relative" });
    return node;
  }

  // Ornament that runs off the page is cut at its edge, or it would count as overflow. The page
  // itself is left unclipped, so that text which overflows can still be measured.
  function withoutBleed(element, style, placed) {
    const layers = placed.map((part) => layer(part.node, part.style, style));
    const [own, page] = [element, doc.querySelector(".page")].map((each) => each.getBoundingClientRect());
    const bleeds = (part) => {
      const [left, top, width, height] = ["left", "top", "width", "height"].map((name) => parseFloat(part.style[name]));
      const box = part.element?.getBoundingClientRect() ?? { right: own.left + left + width, bottom: own.top + top + height };
      return box.right > page.right + 1 || box.bottom > page.bottom + 1;
    };
    if (!placed.some(bleeds)) return layers;
    const inset = (side) => parseFloat(style.getPropertyValue(`padding-${side}`)) + parseFloat(style.getPropertyValue(`border-${side}-width`));
    const reach = SIDES.map((side) => Math.max(0, Math.abs(page[side] - own[side]) + inset(side)));
    const [margin, padding] = [-1, 1].map((sign) => reach.map((length) => `${sign * length}px`).join(" "));
    return [["div", "backdrop", { display: "grid", "grid-template": "1fr / 100%", "grid-area": "1 / 1", margin, padding, overflow: "hidden", contain: "size" }, layers]];
  }

  function generated(element, which, holder) {
    const style = view.getComputedStyle(element, which);
    if (style.content !== '""' || style.display === "none") return null;
    const own = { display: "flex", ...looks(style, holder), height: style.height, margin: style.margin };
    if (style.flexGrow === "0") own.width = style.width;
    return { node: ["div", "shape", own, []], style };
  }

  function rowsOf(parts) {
    const rows = [];
    for (const part of parts) {
      // Offsets, unlike client rectangles, are not turned with a tilted parent. An SVG has none.
      const box = part.element?.offsetHeight ? { top: part.element.offsetTop, bottom: part.element.offsetTop + part.element.offsetHeight } : null;
      if (!rows.length || (box && box.top >= rows.at(-1).bottom - 1)) rows.push({ bottom: -Infinity, nodes: [] });
      rows.at(-1).nodes.push(part.node);
      rows.at(-1).bottom = Math.max(rows.at(-1).bottom, box?.bottom ?? -Infinity);
    }
    return rows.map((row) => row.nodes);
  }

  // The rules that arrange an element's children, and those children.
  function arranged(element, style, parts) {
    const own = changed(CONTAINER, (name) => style.getPropertyValue(name));
    parts.sort((a, b) => a.style.order - b.style.order);
    const nodes = parts.map((part) => part.node);
    if (style.columnCount > 1 || style.flexDirection.endsWith("reverse")) throw new Unwritable();
    if (style.display === "table-row") {
      return [{ display: "grid", "grid-template-columns": parts.map((part) => `${part.element.offsetWidth}fr`).join(" ") }, nodes];
    }
    if (style.display.endsWith("grid")) {
      const tracks = style.gridTemplateColumns.startsWith("subgrid") ? view.getComputedStyle(element.parentNode) : style;
      const rows = element.computedStyleMap();
      const sizes = changed({ "grid-template-rows": "none", "grid-auto-rows": "auto" }, (name) => `${rows.get(name)}`);
      const columns = tracks.gridTemplateColumns.split(" ").filter((track) => track !== "0px");
      return [{ display: "grid", "grid-template-columns": columns.length > 1 ? columns.join(" ") : "100%", ...sizes, ...own }, nodes];
    }
    if (!style.display.endsWith("flex")) return [{ display: "flex", "flex-direction": "column" }, nodes.map((node) => (delete node[2].flex, node))];
    if (style.flexDirection === "column") own["flex-direction"] = "column";
    const rows = style.flexWrap === "nowrap" ? [nodes] : rowsOf(parts);
    if (rows.length < 2) return [{ display: "flex", ...own }, nodes];
    return [{ display: "flex", "flex-direction": "column", gap: style.rowGap }, rows.map((row) => ["div", "row", { display: "flex", ...own }, row])];
  }

  function rewrite(element, parent) {
    const style = view.getComputedStyle(element);
    const computed = element.computedStyleMap();
    const name = element.classList[element.classList[0] === "block" ? 1 : 0] ?? element.localName;
    const own = { ...looks(style, parent), ...changed(SIZES, (size) => `${computed.get(size)}`) };
    const margin = SIDES.map((side) => `${computed.get(`margin-${side}`)}`);
    if (margin.some((length) => length !== "0px")) own.margin = margin.join(" ");
    if (style.position === "relative" && element.parentNode.childElementCount > 1) own.position = "relative"; // it paints over what is before it
    if (style.contain.includes("size") || style.containerType === "size") own.contain = "size";
    if (element.localName === "svg") return ["img", name, { ...own, width: style.width, height: style.height }, [drawing(element), seen(element)]];
    if (element.localName === "img") {
      return ["img", name, { ...own, "object-fit": style.objectFit }, [element.dataset.src, element.alt]];
    }
    if (element.matches("[data-text],[data-copy],[data-auto]")) {
      for (const end of element.querySelectorAll("br")) end.before("\n");
      if (element.querySelector("br") && !own["white-space"]) own["white-space"] = "pre-line";
      if (element.querySelector(".long")) own["overflow-wrap"] = "anywhere";
      if (style.display.endsWith("grid")) Object.assign(own, { display: "grid", "place-items": style.placeItems });
      return ["p", name, own, element.textContent];
    }
    const shown = [...element.children].map((child) => ({ element: child, style: view.getComputedStyle(child) }));
    const children = shown.filter((part) => part.style.display !== "none").map((part) => ({ ...part, node: rewrite(part.element, style) }));
    const parts = [generated(element, "::before", style), ...children, generated(element, "::after", style)].filter(Boolean);
    const placed = parts.filter((part) => isPlaced(part.style));
    if (placed.some((part) => part.element?.innerText?.trim()) || (placed.length && style.position === "static")) throw new Unwritable();
    const [rules, nodes] = arranged(element, style, parts.filter((part) => !placed.includes(part)));
    if (!nodes.length && !element.offsetHeight) own["min-height"] = "1px"; // the paper rejects a box of no height
    if (!placed.length) return ["div", name, { ...rules, ...own }, nodes];
    const flow = nodes.length ? [["div", "content", { ...rules, "grid-area": "1 / 1", position: "relative" }, nodes]] : [];
    const layers = withoutBleed(element, style, placed);
    return ["div", name, { display: "grid", "grid-template": "1fr / 100%", ...own }, [...layers, ...flow]];
  }

  try {
    return rewrite(doc.querySelector(".page"), null);
  } catch (error) {
    if (error instanceof Unwritable) return null;
    throw error;
  }
}
