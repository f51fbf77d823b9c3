// The second screen: one document, with its bars and panel.

import { drawActions, setUpActions } from "./actions.js";
import { drawCanvas, goTo, setUpCanvas } from "./canvas.js";
import { $, counted, element, icon, sentence } from "./dom.js";
import { faultLine, setUpDownloads } from "./downloads.js";
import { drawFilmstrip, setUpFilmstrip, turnTo } from "./filmstrip.js";
import { rename } from "./library.js";
import { drawLooks, setUpLooks } from "./looks.js";
import { drawOutline, goToInOutline, setUpOutline } from "./outline.js";
import { session } from "./session.js";
import { typing } from "./typing.js";

let model;

function drawStatus() {
  const { view, waiting, outbox } = session;
  const { obstacle, isStored } = outbox;
  const why = obstacle?.status ? obstacle.message : "Offline.";
  const kept = isStored ? "kept in this browser" : "waiting: keep this tab open";
  $("page-name").textContent = document.title = sentence(view.name);
  $("save-status").textContent = obstacle ? `${why} ${counted(waiting.length, "edit")} ${kept}` : waiting.length ? "Saving…" : "Saved";
  $("save-status").classList.toggle("bad", Boolean(obstacle));
  $("undo").disabled = !view.can_undo && !waiting.length;
  $("redo").disabled = !view.can_redo && !waiting.some(({ op }) => op === "step");
  // These replace the page, so that what is typed meanwhile would have nowhere to go.
  const isSlow = ({ op }) => op === "revise" || (op === "restyle" && !session.isDesigned) || (obstacle && ["step", "headline"].includes(op));
  const slow = waiting.find(isSlow);
  const doing = obstacle ? "Waiting for the server…" : slow?.op === "revise" ? `Asking ${model}…` : "Redesigning…";
  Object.assign($("busy"), { hidden: !slow, textContent: doing });
  $("sheet").inert = $("outline").inert = Boolean(slow);
}

function drawVerdict() {
  const { faults, problem, notes } = session.view;
  const errors = faults.filter(({ severity }) => severity === "error").length;
  const [tone, verdict] = problem ? ["bad", "Not all of your text is on the page"]
    : errors ? ["bad", `${counted(errors, "problem")} to fix`]
    : faults.length ? ["warning", `Fits, with ${counted(faults.length, "thing")} to check`]
    : ["good", "Everything fits"];
  $("verdict").className = `verdict ${tone}`;
  if ($("verdict").textContent !== verdict) $("verdict").replaceChildren(icon(tone === "good" ? "circle-check" : "triangle-alert"), verdict);
  $("faults").replaceChildren(
    ...(problem ? [element("li", { className: "error" }, `${problem} What you typed is kept under Content.`)] : []),
    ...faults.map((fault) => element("li", { className: fault.severity, onclick: () => turnTo(fault.page - 1) }, faultLine(fault))),
    ...notes.map((note) => element("li", { className: "note" }, note)),
  );
}

function drawSource() {
  const { view, page, waiting, cause } = session;
  const own = (operation) => operation?.op === "source" && operation.index === page;
  // Until other edits are answered, the source does not have them and would overwrite them.
  $("source").readOnly = !waiting.every(own);
  const typed = waiting.findLast(own);
  const isCurrent = !typed && own(cause) && document.activeElement === $("source");
  const html = typed?.html ?? view.pages[page].source;
  if (!isCurrent && $("source").value !== html) $("source").value = html;
}

// Turns to the page of a part that an edit made or moved, once it has arrived.
function arrival() {
  const { sought, waiting } = session;
  if (!sought || waiting.length) return null;
  session.sought = null;
  const page = session.pageOf(sought.target);
  if (page >= 0) session.page = page;
  return sought;
}

function draw() {
  drawStatus();
  if (typing.isComposing) return;
  const arrived = arrival();
  drawFilmstrip();
  const { page } = session;
  drawCanvas();
  if (page !== session.page) drawFilmstrip();
  for (const part of [drawOutline, drawActions, drawVerdict, drawLooks, drawSource]) part();
  if (!arrived || arrived.isPage) return;
  // A part that the page has no room for is still in the outline.
  if (arrived.place === "outline" || session.view.problem) goToInOutline(arrived.target);
  else goTo(arrived.target, arrived.toType);
}

function setUpTabs() {
  const tabs = [...document.querySelectorAll(".tabs button")];
  for (const tab of tabs) {
    tab.onclick = () => {
      for (const one of tabs) {
        one.setAttribute("aria-selected", one === tab);
        $(one.getAttribute("aria-controls")).hidden = one !== tab;
      }
      drawLooks();
    };
  }
}

export async function setUpEditor(setup) {
  model = setup.model;
  session.draw = draw;
  for (const setUp of [setUpTabs, setUpActions, setUpOutline, setUpLooks, setUpFilmstrip, setUpDownloads]) setUp(setup);
  $("undo").onclick = () => session.push({ op: "step", by: -1 });
  $("redo").onclick = () => session.push({ op: "step", by: 1 });
  $("page-name").onclick = async () => {
    const name = await rename(session.view.name);
    if (name) session.accept({ ...session.view, name }, null);
  };
  $("show-source").onclick = () => {
    $("source").hidden = !$("source").hidden;
    $("show-source").setAttribute("aria-pressed", !$("source").hidden);
  };
  $("source").oninput = () => session.push({ op: "source", index: session.page, html: $("source").value.toWellFormed() });
  $("reviser").hidden = !model;
  $("revise").onclick = () => {
    const instruction = $("instruction").value.trim();
    if (!instruction) return $("instruction").focus();
    if ($("busy").hidden) session.push({ op: "revise", instruction });
  };
  $("to-designs").onclick = () => $("choose-design").click();
  await setUpCanvas();
}
