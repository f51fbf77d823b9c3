// The first screen's form. All that is entered in it survives a reload.

import { editBrand } from "./brand.js";
import { drawDesigns } from "./designs.js";
import { $, chooseFiles, element, icon, sentence } from "./dom.js";
import { pickSample, pickSize } from "./picker.js";
import { ask, upload } from "./server.js";
import { dropFile, keepFile, keptFile } from "./storage.js";

const HINTS = {
  make: "Flyer for our spring plant sale, Saturday 17 April, 10 am to 2 pm at the Old Glasshouse. Herbs $3, tomatoes $5. Fresh and green, please.",
  compose: "Paste your texts in reading order, one to a line, and drop in your photos. Each is placed once, unchanged.",
};
const FILES = "image/*,.heic,.pdf,.docx,.pptx,.xlsx,.csv,.md,.txt,.json,.html";
const [DESIGNS, DESIGNS_BY_MODEL] = [6, 2];
const STORED = "anypage-start";
// `photos` and `files` are keys of kept files.
const form = {
  mode: "make", words: "", category: "", design: "", style: "", size: "", sizeName: "", photos: [], files: [],
  use_model: false, use_brand: true, put_back: [], seed: 0, found: { designs: [] },
  ...JSON.parse(sessionStorage.getItem(STORED)),
};
let setup;
let running = new AbortController();

const isPicture = (file) => file.type.startsWith("image/") || /\.heic$/i.test(file.name);

function change(fields) {
  Object.assign(form, fields);
  sessionStorage.setItem(STORED, JSON.stringify(form));
  drawForm();
}

function drawForm() {
  const fromFile = form.mode === "file";
  document.querySelector(`[name=mode][value=${form.mode}]`).checked = true;
  $("dropzone").hidden = !fromFile;
  for (const id of ["words", "photos", "add-photos"]) $(id).hidden = fromFile;
  $("design").hidden = fromFile && !form.files.length;
  $("words").placeholder = HINTS[form.mode] ?? "";
  if ($("words").value !== form.words) $("words").value = form.words;
  for (const kind of ["category", "design", "style", "size"]) {
    $(`pick-${kind}`).lastChild.textContent = sentence((kind === "size" ? form.sizeName : form[kind]) || (kind === "category" ? "kind" : kind));
    $(`pick-${kind}`).classList.toggle("chosen", Boolean(form[kind]));
  }
  $("use-model").checked = form.use_model;
  $("use-brand").checked = form.use_brand;
  $("brand-choice").hidden = !setup.brand;
}

async function drawPhotos() {
  const items = form.photos.map(async (key) => {
    const file = await keptFile(key);
    if (!file) return "";
    const image = element("img", { src: URL.createObjectURL(file), alt: "" });
    image.onload = () => URL.revokeObjectURL(image.src);
    const onclick = () => {
      change({ photos: form.photos.filter((other) => other !== key) });
      return Promise.all([dropFile(key), drawPhotos()]);
    };
    return element("li", {}, element("button", { onclick, "aria-label": `Remove ${file.name}` }, image, icon("x")));
  });
  $("photos").replaceChildren(...(await Promise.all(items)));
}

function complain(messages) {
  Object.assign($("start-error"), { textContent: messages.join("\n"), hidden: !messages.length });
}

async function addPhotos(files) {
  const keys = await Promise.all(files.map(keepFile));
  change({ photos: [...form.photos, ...keys] });
  await drawPhotos();
}

// Pictures join a brief as its photos. Any other file, or a picture by itself, is a page to start from.
async function takeFiles(files) {
  const isAlone = form.mode === "make" && !form.words.trim() && !form.photos.length && files.length === 1;
  const sources = form.mode === "file" || isAlone || !files.every(isPicture) ? files : [];
  if (!sources.length) return addPhotos(files);
  const old = form.files;
  change({ mode: "file", files: await Promise.all(sources.map(keepFile)) });
  await Promise.all([...old.map(dropFile), design({ put_back: [], seed: 0 })]);
}

async function uploads(keys) {
  return Promise.all((await Promise.all(keys.map(keptFile))).filter(Boolean).map(upload));
}

// Each [body, count] is a request and the number of designs to wait for. The best one comes first.
async function requests() {
  const { mode, words, category, design: name, style, size, put_back, seed } = form;
  const use_model = form.use_model && Boolean(setup.model);
  const body = { mode, category, design: name, style, size, put_back, seed, use_model, use_brand: form.use_brand };
  const sources = mode === "file" ? (await uploads(form.files)).map((file) => ({ file })) : [{ words, images: await uploads(form.photos) }];
  const firsts = sources.map((source) => [{ ...body, ...source }, 1]);
  if (firsts.length !== 1) return firsts;
  const others = use_model ? { variants: DESIGNS_BY_MODEL, seed: seed + 1 } : { variants: DESIGNS };
  return [...firsts, [{ ...firsts[0][0], ...others }, use_model ? DESIGNS_BY_MODEL : DESIGNS - 1]];
}

const putBack = (clause) => design({ put_back: [...form.put_back, clause] });

async function design(fields) {
  if (form.mode !== "file" && !form.words.trim() && (form.mode === "make" || !form.photos.length)) {
    complain(["Write a line or two about the page first."]);
    return $("words").focus();
  }
  running.abort();
  const { signal } = (running = new AbortController());
  change(fields);
  const [asked, errors] = [await requests(), []];
  const isSeveral = form.mode === "file" && form.files.length > 1;
  let found = { designs: [] };
  for (let request; !signal.aborted && (request = asked[0]); asked.shift()) {
    const [body, count] = request;
    complain(errors);
    drawDesigns(found, asked.reduce((sum, [, coming]) => sum + coming, 0), putBack);
    if (!found.designs.length) $("designs").scrollIntoView({ behavior: "smooth", block: "nearest" });
    try {
      const answer = await ask("POST", "/studio/designs", body, signal);
      const isNew = (one) => isSeveral || body.use_model || !found.designs.some((old) => old.design === one.design && old.palette === one.palette);
      const file = isSeveral || answer.is_copied ? body.file.name : undefined;
      const designs = [...found.designs, ...answer.designs.filter(isNew).slice(0, count).map((one) => ({ ...one, file }))];
      found = isSeveral ? { designs, is_copied: true } : { ...answer, designs };
      if (answer.is_copied && !isSeveral) asked.length = 1;
    } catch (error) {
      errors.push(isSeveral ? `${body.file.name}: ${error.message}` : error.message);
      if (!isSeveral) asked.length = 1;
    }
  }
  if (signal.aborted) return;
  complain(errors);
  // A request that fails leaves the earlier designs where they were.
  if (found.designs.length) change({ found });
  drawDesigns(form.found, 0, putBack);
}

export function setUpHome(given) {
  setup = given;
  for (const kind of ["category", "design", "style"]) {
    $(`pick-${kind}`).onclick = async () => change({ [kind]: (await pickSample(kind, setup)) ?? form[kind] });
  }
  $("pick-size").onclick = async () => {
    const picked = await pickSize(true);
    if (picked) change({ size: picked.size, sizeName: picked.name });
  };
  $("model-choice").hidden = !setup.model;
  $("model-choice").lastChild.textContent = `Use ${setup.model}`;
  $("use-model").onchange = ({ target }) => change({ use_model: target.checked });
  $("use-brand").onchange = ({ target }) => change({ use_brand: target.checked });
  $("home-brand").onclick = async () => (await editBrand(setup)) && change({ use_brand: true });
  $("prompt").querySelector(".modes").onchange = ({ target }) => change({ mode: target.value });
  $("design").onclick = () => design({ seed: 0 });
  $("more").onclick = () => design({ seed: form.seed + 2 });
  $("words").oninput = () => change({ words: $("words").value });
  $("words").onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) ? design({ seed: 0 }) : undefined;
  $("add-photos").onclick = async () => addPhotos(await chooseFiles("image/*,.heic", true));
  $("dropzone").onclick = async () => takeFiles(await chooseFiles(FILES, true));
  const home = $("home");
  home.ondragover = (event) => (event.preventDefault(), $("prompt").classList.add("dragging"));
  home.ondragleave = () => $("prompt").classList.remove("dragging");
  home.ondrop = (event) => {
    home.ondragleave();
    if (event.dataTransfer.files.length) event.preventDefault();
    return takeFiles([...event.dataTransfer.files]);
  };
  // Word processors put a picture of the copied text on the clipboard as well.
  document.onpaste = ({ clipboardData }) => {
    const isText = clipboardData.types.includes("text/plain") && form.mode !== "file";
    if (!home.hidden && !isText) takeFiles([...clipboardData.files]);
  };
  drawForm();
  drawDesigns(form.found, 0, putBack);
  return drawPhotos();
}
