// The peer's way to learn a page's geometry: every element's box and every text's lines.
async () => {
  document.body.getBoundingClientRect();
  await document.fonts.ready;
  const box = (rect) => [rect.x, rect.y, rect.width, rect.height];
  const elements = [document.body, ...document.querySelectorAll("body *:not(style)")];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  const texts = [];
  while (walker.nextNode()) {
    range.selectNodeContents(walker.currentNode);
    const lines = [...range.getClientRects()].map(box);
    if (lines.length && /\S/.test(walker.currentNode.data)) texts.push(lines);
  }
  return JSON.stringify({ nodes: elements.map((e) => box(e.getBoundingClientRect())), texts });
}
