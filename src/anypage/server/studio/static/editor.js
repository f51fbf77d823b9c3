// The second screen: one page with its toolbar and panel.

import { setUpCanvas, showPage } from "./canvas.js";
import { $, chooseFiles, toast } from "./dom.js";
import { showPanel } from "./panel.js";
import { pick } from "./picker.js";
import { ask, download, pagePath, send, upload } from "./server.js";
import { Session } from "./session.js";

const SOURCE_PAUSE_MS = 400;
let setup, session, sourceTimer;
let restyles = 0;

async function refresh(view, change = {}) {
  $("page-name").textContent = document.title = `${view.name}.html`;
  $("undo").disabled = !session.canUndo;
  $("redo").disabled = !session.canRedo;
  if (!change.fromSource) $("source").value = view.html;
  showPanel(view, setup.fonts, apply);
  if (!view.sound && view.provenance.advice) toast(view.provenance.advice);
  await showPage(session, change);
}

async function apply(editOf) {
  await session.settled();
  await session.change(editOf(session.view.html));
}

async function busy(message, work) {
  Object.assign($("busy"), { textContent: message, hidden: false });
  $("sheet").inert = true;
  try {
    await work();
  } finally {
    $("busy").hidden = true;
    $("sheet").inert = false;
  }
}

async function saved() {
  await session.settled();
  return pagePath(session.view.name);
}

async function deliver(response) {
  const notes = await download(response);
  if (notes) toast(notes, response.headers.get("X-Anypage-Sound") === "false");
}

async function fill() {
  const files = await chooseFiles(".csv,.tsv,.xlsx,image/*", true);
  if (!files.length) return;
  const sheet = files.find((file) => !file.type.startsWith("image/"));
  if (!sheet) throw new Error("Choose a CSV or XLSX file, along with any pictures that it names.");
  await busy("Making a page for each row…", async () => {
    const html = await (await send("GET", `${await saved()}/download/html`)).text();
    const images = await Promise.all(files.filter((file) => file !== sheet).map(upload));
    await deliver(await send("POST", "/v1/fill", { html, images, sheet: await upload(sheet), format: $("fill-format").value }));
  });
}

function shortcut(event) {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  if ($("editor").hidden || event.target.localName === "textarea") return;
  event.preventDefault();
  session.step(key === "y" || event.shiftKey ? 1 : -1);
}

export async function openEditor(name) {
  await session?.settled();
  const view = await ask("GET", pagePath(name));
  session = new Session(view, {
    view: refresh,
    status(text, bad = false) {
      $("save-status").textContent = text;
      $("save-status").classList.toggle("bad", bad);
    },
    renamed(copy) {
      history.replaceState(null, "", `#${encodeURIComponent(copy)}`);
      toast(`This page was changed elsewhere, so your version is saved as ${copy}.html.`);
    },
    failed: (error) => toast(error.message, true),
  });
  await refresh(view);
  session.on.status("Saved");
}

export function setUpEditor(catalog) {
  setup = catalog;
  setUpCanvas(shortcut);
  document.addEventListener("keydown", shortcut);
  $("undo").onclick = () => session.step(-1);
  $("redo").onclick = () => session.step(1);
  $("show-source").onclick = () => {
    $("source").hidden = !$("source").hidden;
    $("show-source").ariaPressed = String(!$("source").hidden);
  };
  const saveSource = () => {
    if (!sourceTimer) return;
    sourceTimer = clearTimeout(sourceTimer);
    session.change({ html: $("source").value, refit: false }, { group: "source", fromSource: true });
  };
  $("source").oninput = () => {
    clearTimeout(sourceTimer);
    sourceTimer = setTimeout(saveSource, SOURCE_PAUSE_MS);
  };
  $("source").onblur = window.onpagehide = saveSource;
  $("restyle").onclick = async () => {
    const style = await pick("style", setup, false);
    if (style) await busy("Redesigning…", () => apply(() => ({ style, seed: restyles++ })));
  };
  $("resize").onclick = async () => {
    const resize = await pick("size", setup, false);
    if (resize) await busy("Resizing…", () => apply(() => ({ resize })));
  };
  $("reviser").hidden = !setup.model;
  $("revise").onclick = () => {
    const instruction = $("instruction").value.trim();
    if (!instruction) return $("instruction").focus();
    return busy(`Asking ${setup.model}…`, () => apply(() => ({ instruction })));
  };
  $("fill").onclick = fill;
  for (const button of $("downloads").children) {
    button.onclick = () => {
      $("downloads").hidePopover();
      return busy("Preparing the file…", async () => deliver(await send("GET", `${await saved()}/download/${button.dataset.kind}`)));
    };
  }
}
