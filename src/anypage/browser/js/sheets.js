// Gives each hidden stand-in of bulk_printing.py a body, and sets them one below the other.
// Called with true before printing, and with false afterwards to leave one plain body again.
async (spread) => {
  const root = document.documentElement;
  if (!spread) {
    for (const sheet of root.querySelectorAll("anypage-sheet")) sheet.remove();
    root.append(document.createElement("body"));
    return;
  }
  for (const sheet of document.querySelectorAll("anypage-sheet")) {
    const body = document.createElement("body");
    for (const attribute of [...sheet.attributes]) {
      body.setAttributeNode(sheet.removeAttributeNode(attribute));
    }
    body.append(...sheet.childNodes);
    sheet.append(body);
    root.append(sheet);
  }
  document.body.remove();
  // Layout starts font loads, and a font that arrives can bring its fallbacks into play.
  for (;;) {
    root.getBoundingClientRect();
    const loading = [...document.fonts].filter((face) => face.status === "loading");
    if (!loading.length) return;
    await Promise.allSettled(loading.map((face) => face.loaded));
  }
}
