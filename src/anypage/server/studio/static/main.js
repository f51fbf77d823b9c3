// Starts the studio, and shows the screen that the address names.

import { $, paintIcon, toast } from "./dom.js";
import { openEditor, setUpEditor } from "./editor.js";
import { listPages, setUpHome } from "./home.js";
import { ask } from "./server.js";
import { recoverUnsaved } from "./session.js";

const pageName = () => decodeURIComponent(location.hash.slice(1));

async function route() {
  const name = pageName();
  $("home").hidden = Boolean(name);
  $("editor").hidden = !name;
  document.title = "anypage studio";
  if (!name) return listPages();
  await openEditor(name).catch((error) => {
    location.hash = "";
    throw error;
  });
}

window.onunhandledrejection = ({ reason }) => toast(reason.message, true);
document.querySelectorAll("[data-icon]").forEach(paintIcon);
const setup = await ask("GET", "/studio/setup");
setUpHome(setup);
setUpEditor(setup);
const recovered = (await recoverUnsaved())[pageName()];
if (recovered) history.replaceState(null, "", `#${encodeURIComponent(recovered)}`);
window.onhashchange = route;
await route();
