// Setting up the brand that the workspace remembers.

import { chooseFiles, element, fontMenu, iconButton, inquire } from "./dom.js";
import { ask, upload } from "./server.js";

const MAX_COLORS = 4;
const FIRST_COLOR = "#1f5f8b";

const labelled = (name, ...controls) => element("div", { className: "labelled" }, element("h3", {}, name), element("div", { className: "controls" }, controls));

// Resolves to whether it was saved.
export async function editBrand(setup) {
  const { colors = [FIRST_COLOR], fonts = {}, logo = null } = setup.brand ?? {};
  const swatch = (value) => element("input", { type: "color", value, "aria-label": "Brand colour" });
  const swatches = element("div", { className: "swatches" }, colors.map(swatch));
  const more = iconButton("plus", "Add a colour", { type: "button", onclick: () => swatches.children.length < MAX_COLORS && swatches.append(swatch(FIRST_COLOR)) });
  const fewer = iconButton("minus", "Remove a colour", { type: "button", onclick: () => swatches.lastChild?.remove() });
  const menus = [["heading", "Heading font"], ["body", "Text font"]].map(([key, label]) =>
    fontMenu(setup.fonts, `Brand ${label.toLowerCase()}`, fonts[key] ?? "", `${label}: automatic`),
  );
  let chosen; // a file; null for no logo; undefined for the one that is saved
  const image = element("img", { className: "logo", alt: "Logo", hidden: !logo, ...(logo && { src: logo }) });
  const choose = async () => {
    const [file] = await chooseFiles("image/*");
    if (file) Object.assign(image, { hidden: false, src: URL.createObjectURL((chosen = file)) });
  };
  const clear = iconButton("trash-2", "Remove the logo", { type: "button", onclick: () => ((chosen = null), (image.hidden = true)) });
  const parts = [
    labelled("Colours, the main one first", swatches, more, fewer),
    labelled("Fonts", ...menus),
    labelled("Logo", image, element("button", { type: "button", onclick: choose }, "Choose a file"), clear),
  ];
  if (!(await inquire("Your brand", "Save", ...parts))) return false;
  setup.brand = await ask("PUT", `/studio/brand?keep_logo=${chosen === undefined}`, {
    colors: [...swatches.children].map(({ value }) => value),
    fonts: { heading: menus[0].value, body: menus[1].value },
    logo: chosen ? await upload(chosen) : null,
  });
  return true;
}
