// Files out: downloads, copies in other sizes, and a document for each row of a sheet.

import { $, chooseFiles, element, inquire, toast } from "./dom.js";
import { pickSize } from "./picker.js";
import { ask, hashOf, send, upload } from "./server.js";
import { session } from "./session.js";

const MOST_LISTED = 8;
const PLACEHOLDER = /class="is-placeholder">([^<]*)/g;

// Resolves to whether the user wants the file in spite of these problems.
async function despite(problems) {
  if (!problems.length) return true;
  const lines = [...new Set(problems)];
  const shown = lines.length > MOST_LISTED ? [...lines.slice(0, MOST_LISTED), `And ${lines.length - MOST_LISTED} more.`] : lines;
  return inquire("Before you download", "Download anyway", element("ul", { className: "problems" }, shown.map((line) => element("li", {}, line))));
}

export function faultLine({ page, message }) {
  const line = message.replace(/^./, (first) => first.toUpperCase());
  return session.view.pages.length > 1 ? `Page ${page}: ${line}` : line;
}

function problemsOf({ problem, faults, pages }) {
  const placeholders = pages.flatMap(({ html }) => [...html.matchAll(PLACEHOLDER)].map((match) => match[1]));
  return [
    ...(problem ? [`Your latest text is not on the page. ${problem}`] : []),
    ...faults.map(faultLine),
    ...(placeholders.length ? [`Still to fill in: ${[...new Set(placeholders)].join(", ")}`] : []),
  ];
}

const notesOf = (response) => decodeURIComponent(response.headers.get("X-Anypage-Notes")).split("\n").filter(Boolean);

async function save(response) {
  const href = URL.createObjectURL(await response.blob());
  const download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function busy(message, work) {
  Object.assign($("working"), { textContent: message, hidden: false });
  try {
    return await work();
  } finally {
    $("working").hidden = true;
  }
}

async function download({ kind, print, fonts }) {
  $("downloads").hidePopover();
  const query = fonts ? { fonts: true } : {};
  if (print) {
    const bleed = element("input", { type: "checkbox", checked: true });
    const papers = [["", "One page to a sheet"], ["a4", "Several on A4"], ["letter", "Several on US Letter"], ["a3", "Several on A3"]];
    const sheet = element("select", { "aria-label": "Sheet" }, papers.map(([value, name]) => element("option", { value }, name)));
    if (!(await inquire("PDF for a printer", "Download", element("label", {}, bleed, " 3 mm bleed and crop marks"), sheet))) return;
    Object.assign(query, { bleed: bleed.checked ? "3mm" : "0", sheet: sheet.value });
  }
  const path = await session.pathTo(`/download/${kind}`, query);
  if (!(await despite(problemsOf(session.view)))) return;
  const response = await busy("Preparing the file…", () => send("GET", path));
  await save(response);
  const link = kind === "pptx" && !fonts ? { label: "Get it with font files", onclick: () => download({ kind, fonts: true }) } : undefined;
  if (notesOf(response).length) toast(notesOf(response).join("\n"), { link });
}

async function fill() {
  const files = await chooseFiles(".csv,.tsv,.xlsx,image/*", true);
  if (!files.length) return;
  const sheet = files.find((file) => !file.type.startsWith("image/"));
  if (!sheet) throw new Error("Choose a CSV or XLSX file, along with any pictures that it names.");
  const response = await busy("Making a page for each row…", async () => {
    const html = await (await send("GET", await session.pathTo("/download/html"))).text();
    const images = await Promise.all(files.filter((file) => file !== sheet).map(upload));
    return send("POST", "/studio/fill", { html, images, sheet: await upload(sheet), format: $("fill-format").value });
  });
  // Each row is fitted and checked by itself, so the template's own faults say nothing.
  if (await despite([...problemsOf({ ...session.view, faults: [] }), ...notesOf(response)])) await save(response);
}

async function copyInSize() {
  const { name, size } = (await pickSize()) ?? {};
  if (!size) return;
  const copy = await busy("Setting it in that size…", async () => ask("POST", await session.pathTo("/sizes"), { name, size }));
  toast(`Saved as ${copy.name}.html.`, { link: { label: "Open", href: hashOf(copy.name) } });
}

export function setUpDownloads() {
  for (const button of $("downloads").querySelectorAll("button")) button.onclick = () => download(button.dataset);
  $("fill").onclick = fill;
  $("other-size").onclick = copyInSize;
}
