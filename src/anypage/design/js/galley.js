// Measures a flow as one long column, at each of some scales.
// For each, returns the room on this page, its number of columns, for every block its top, its
// bottom, the height of its heading and the top and bottom of each of its items, and whether a
// column squeezes a table.
(doc, { scales }) => {
  const page = doc.querySelector(".page");
  const flow = page.querySelector(".flow");
  if (!flow) return null;
  for (const art of page.querySelectorAll("svg")) art.replaceChildren();
  const columns = flow.querySelector(".columns");
  const style = (element) => doc.defaultView.getComputedStyle(element);
  const span = (element) => {
    const box = element.getBoundingClientRect();
    return [box.top, box.bottom];
  };
  const isSqueezed = (cell) => {
    const lines = cell.offsetHeight / parseFloat(style(cell).lineHeight);
    return lines > 2.5 && cell.innerText.length < 16 * lines;
  };
  const own = columns.style.cssText;
  return scales.map((scale) => {
    page.style.setProperty("--s", scale);
    columns.style.cssText = "display:none";
    const padding = parseFloat(style(flow).paddingTop) + parseFloat(style(flow).paddingBottom);
    const room = flow.clientHeight - padding;
    columns.style.cssText = own;
    const count = parseInt(style(columns).columnCount) || 1;
    const gap = parseFloat(style(columns).columnGap) || 0;
    const width = (columns.clientWidth - gap * (count - 1)) / count;
    columns.style.cssText = `columns:auto;width:${width}px`;
    const blocks = [...columns.children].map((block) => {
      const heading = block.querySelector(":scope>.heading");
      const items = block.querySelectorAll(":scope>.items>.item,:scope>table>tbody>.item");
      return [...span(block), heading?.offsetHeight ?? 0, [...items].map(span)];
    });
    return [room, count, blocks, count > 1 && [...columns.querySelectorAll("td>.cell")].some(isSqueezed)];
  });
}
