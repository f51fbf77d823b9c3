// The panel's design, style, size, colours, fonts and brand.

import { editBrand } from "./brand.js";
import { $, element, fontMenu, sentence } from "./dom.js";
import { parse } from "./frame.js";
import { pickPreview, pickSize } from "./picker.js";
import { ask } from "./server.js";
import { session } from "./session.js";

const MAX_SWATCHES = 12;
const ACCENTS = { accent: "Main colour", "accent-2": "Second colour", "accent-3": "Third colour" };
let setup, drawnFor;

const restyle = (change) => session.push({ op: "restyle", ...change });
const swatch = (label, value, onchange) => element("input", { type: "color", value, title: label, "aria-label": label, onchange });

function cssOf(pages) {
  const inside = (doc) => [
    ...[...doc.querySelectorAll("style")].map((sheet) => sheet.textContent),
    ...[...doc.querySelectorAll("[style]")].map((node) => node.getAttribute("style")),
  ];
  return pages.flatMap(({ html }) => inside(parse(html))).join(";");
}

// A design's colours and type are variables, and the server works out the rest from a few of them.
function themeControls(css) {
  const variable = (name) => css.match(new RegExp(`--${name}:\\s*['"]?([^;'"}]+)`))?.[1] ?? "";
  const colors = Object.entries(ACCENTS).map(([name, label]) =>
    swatch(label, variable(name), () => restyle({ colors: colors.map(({ value }) => value) })),
  );
  const fonts = [["display", "heading_font", "Heading font"], ["body", "body_font", "Text font"]].map(([name, key, label]) => {
    const menu = fontMenu(setup.fonts, label, variable(name));
    menu.onchange = () => restyle({ [key]: menu.value });
    return menu;
  });
  return { colors, fonts };
}

// On any other page, each colour and family in the CSS can be swapped for another.
function cssControls(css) {
  const found = [...css.matchAll(/(?<=[:\s,(])#([\da-f]{6}|[\da-f]{3})\b(?![^{};]*\{)/gi)];
  const full = found.map(([, hex]) => `#${hex.length === 3 ? hex.replace(/./g, "$&$&") : hex}`.toLowerCase());
  const swap = (op, old) => ({ target }) => {
    session.push({ op, old, new: target.value });
    old = target.value;
  };
  const colors = [...new Set(full)].slice(0, MAX_SWATCHES).map((value) => swatch(`Colour ${value}`, value, swap("recolor", value)));
  const isUsed = ({ name, kind }) => kind !== "fallback" && new RegExp(`(['"])${name}\\1|[:\\s]${name}\\s*([,;}]|$)`, "i").test(css);
  const fonts = setup.fonts.filter(isUsed).map(({ name }) => Object.assign(fontMenu(setup.fonts, `Font ${name}`, name), { onchange: swap("refont", name) }));
  return { colors, fonts };
}

export function drawLooks() {
  const { view, isDesigned, waiting } = session;
  const { width, height } = view.pages[session.page];
  const named = setup.sizes.find((size) => size.width === width && size.height === height);
  $("size-name").textContent = named ? sentence(named.name) : `${width} × ${height}`;
  $("design-name").textContent = view.design ? sentence(view.design.name) : "Its own";
  $("style-name").textContent = sentence(view.design?.style || "As designed");
  $("next-palette").hidden = !isDesigned;
  $("apply-brand").hidden = !setup.brand;
  $("edit-brand").lastChild.textContent = setup.brand ? "Edit" : "Set up your brand";
  // While such an edit waits, the controls show what the user chose and the page does not yet.
  const isAhead = waiting.some(({ op }) => ["restyle", "recolor", "refont"].includes(op));
  if (drawnFor === view || isAhead || $("panel-design").hidden) return;
  drawnFor = view;
  const { colors, fonts } = isDesigned ? themeControls(cssOf(view.pages.slice(0, 1))) : cssControls(cssOf(view.pages));
  // Controls are rebuilt, so the one that had the keyboard's focus hands it to its successor.
  const group = document.activeElement.closest("#colors, #fonts");
  const place = group && [...group.children].indexOf(document.activeElement);
  $("colors").replaceChildren(...colors);
  $("fonts").replaceChildren(...fonts);
  group?.children[place]?.focus();
}

async function pickLook(kind, names) {
  const preview = await session.pathTo("/preview");
  const name = await pickPreview(kind, setup, names, (one) => `${preview}&${new URLSearchParams({ [kind]: one })}`);
  if (name !== null) restyle({ [kind]: name });
}

export function setUpLooks(given) {
  setup = given;
  $("choose-design").onclick = async () => pickLook("design", await ask("GET", await session.pathTo("/designs")));
  $("choose-style").onclick = () => pickLook("style", ["", ...setup.styles.map(({ name }) => name)]);
  $("choose-size").onclick = async () => {
    const { size } = (await pickSize()) ?? {};
    if (size) session.push({ op: "resize", size });
  };
  $("next-palette").onclick = () => restyle({ next_palette: true });
  $("apply-brand").onclick = () => restyle({ brand: true });
  $("edit-brand").onclick = async () => (await editBrand(setup)) && restyle({ brand: true });
}
