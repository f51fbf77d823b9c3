// Opens each saved page in a window of its canvas's size, and posts what the browser made of it.
async function readSavedPages(sizes) {
  const report = [];
  for (const [number, [width, height]] of sizes.entries()) {
    const frame = Object.assign(document.createElement("iframe"), { width, height, src: `/${number}` });
    await new Promise((resolve) => {
      frame.onload = resolve;
      document.body.replaceChildren(frame);
    });
    const doc = frame.contentDocument;
    doc.body.getBoundingClientRect();
    await doc.fonts.ready;
    const walker = doc.createTreeWalker(doc.body, NodeFilter.SHOW_TEXT);
    const range = doc.createRange();
    let lines = 0;
    while (walker.nextNode()) {
      range.selectNodeContents(walker.currentNode);
      const tops = [...range.getClientRects()].filter((rect) => rect.width).map((rect) => Math.round(rect.y));
      if (walker.currentNode.data.trim()) lines += new Set(tops).size;
    }
    report.push([doc.documentElement.scrollWidth, doc.documentElement.scrollHeight, lines]);
  }
  await fetch("/", { method: "POST", body: JSON.stringify(report) });
}
