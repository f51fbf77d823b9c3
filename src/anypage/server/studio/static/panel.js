// The side panel's faults, colours and fonts.

import { $, element, icon } from "./dom.js";
import { parse, serialise } from "./frame.js";

const MAX_SWATCHES = 12;

function cssOf(doc) {
  const sheets = [...doc.querySelectorAll("style")].map((sheet) => sheet.textContent);
  return [...sheets, ...[...doc.querySelectorAll("[style]")].map((node) => node.getAttribute("style"))].join(";");
}

function showFaults({ faults }) {
  const errors = faults.filter((fault) => fault.severity === "error").length;
  const verdict = errors ? `${errors} ${errors > 1 ? "faults remain" : "fault remains"}` : "Everything fits";
  $("verdict").replaceChildren(icon(errors ? "triangle-alert" : "circle-check"), verdict);
  $("verdict").classList.toggle("bad", errors > 0);
  $("faults").replaceChildren(...faults.map((f) => element("li", { className: f.severity }, f.message)));
}

function showColors(css, apply) {
  const found = [...css.matchAll(/(?<=[:\s,(])#([\da-f]{6}|[\da-f]{3})\b(?![^{};]*\{)/gi)];
  const full = found.map(([, hex]) => `#${hex.length === 3 ? hex.replace(/./g, "$&$&") : hex}`.toLowerCase());
  const swatches = [...new Set(full)].slice(0, MAX_SWATCHES).map((value) =>
    element("input", {
      type: "color",
      value,
      ariaLabel: `Colour ${value}`,
      onchange: ({ target }) => apply(() => ({ recolor: [value, target.value] })),
    }),
  );
  $("colors").replaceChildren(...swatches);
}

const naming = (family) => new RegExp(`(['"])${family}\\1|(?<=[:\\s])${family}(?=\\s*[,;}]|$)`, "gi");

function withFont(html, from, to) {
  const doc = parse(html);
  const swap = (css) => css.replace(naming(from), `'${to}'`);
  for (const sheet of doc.querySelectorAll("style")) sheet.textContent = swap(sheet.textContent);
  for (const node of doc.querySelectorAll("[style]")) node.setAttribute("style", swap(node.getAttribute("style")));
  return { html: serialise(doc) };
}

function showFonts(css, fonts, apply) {
  const kinds = Object.groupBy(fonts.filter(({ kind }) => kind !== "fallback"), ({ kind }) => kind);
  const used = Object.values(kinds).flat().filter(({ name }) => naming(name).test(css));
  const menus = used.map(({ name }) => {
    const groups = Object.entries(kinds).map(([label, families]) =>
      element("optgroup", { label }, ...families.map((family) => element("option", {}, family.name))),
    );
    const menu = element("select", { ariaLabel: `Font ${name}` }, ...groups);
    menu.value = name;
    menu.style.fontFamily = `"${name}"`;
    menu.onchange = () => apply((html) => withFont(html, name, menu.value));
    return menu;
  });
  $("fonts").replaceChildren(...menus);
}

// `apply` takes a function from the page's current markup to an edit.
export function showPanel(view, fonts, apply) {
  const css = cssOf(parse(view.html));
  // Controls are rebuilt, so the one that had the keyboard's focus hands it to its successor.
  const group = document.activeElement.closest("#colors, #fonts");
  const place = group && [...group.children].indexOf(document.activeElement);
  showFaults(view);
  showColors(css, apply);
  showFonts(css, fonts, apply);
  group?.children[place]?.focus();
  $("resize").lastChild.textContent = `${view.width} × ${view.height}`;
}
