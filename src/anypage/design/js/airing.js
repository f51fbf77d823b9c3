// Given solve.js, finds the most air that a page holds without smaller type or worse columns.
// Returns [air, what solve.js returns], or null if it holds none.
(solve) => (doc, { airs, scale, fitted, awkward }) => {
  const SAME = 0.97; // sizes are bisected, so they differ a little from one solving to the next
  const page = doc.querySelector(".page");
  const classes = page.className;
  for (const air of airs) {
    page.className = `${classes} aired air-${air}`;
    for (const heading of page.querySelectorAll(".heading")) heading.style.breakBefore = "";
    const sizes = solve(doc, { least: scale, most: scale, growth: 1 });
    const keepsHeadlines = Object.entries(fitted).every(([key, size]) => sizes[1][key] >= SAME * size);
    if (sizes[0] && keepsHeadlines && sizes[5] <= awkward) return [air, sizes];
  }
  return null;
}
