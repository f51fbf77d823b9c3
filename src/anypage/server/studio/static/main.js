// Starts the studio, and shows the screen that the address names.

import { $, paintIcon, sentence, toast } from "./dom.js";
import { setUpEditor } from "./editor.js";
import { setUpHome } from "./home.js";
import { listPages, setUpLibrary } from "./library.js";
import { recover } from "./outbox.js";
import { ask, pagePath } from "./server.js";
import { announceCopy, session } from "./session.js";
import { dropOldFiles } from "./storage.js";

const pageName = () => decodeURIComponent(location.hash.slice(1));
let visits = 0;

async function recoverEdits() {
  for (const { name, copied, error } of await recover()) {
    if (error) toast(error.message, { bad: true });
    else if (copied) announceCopy(name);
    else if (name !== pageName() && $("toast").hidden) toast(`Your last edits to ${sentence(name)} are saved.`);
  }
}

async function route() {
  const [name, visit] = [pageName(), ++visits];
  session.close();
  $("home").hidden = Boolean(name);
  $("editor").hidden = !name;
  $("editor").classList.add("opening");
  $("save-status").textContent = "";
  document.title = "anypage studio";
  await recoverEdits();
  if (!name) return listPages();
  const view = await ask("GET", pagePath(name)).catch((error) => {
    if (visit === visits) location.hash = "";
    throw error;
  });
  if (visit !== visits) return;
  session.open(view);
  $("editor").classList.remove("opening");
}

window.onunhandledrejection = ({ reason }) => toast(reason.message, { bad: true });
document.querySelectorAll("[data-icon]").forEach(paintIcon);
const setup = await ask("GET", "/studio/setup");
setUpLibrary();
await Promise.all([setUpHome(setup), setUpEditor(setup)]);
window.onhashchange = route;
await route();
await dropOldFiles();
