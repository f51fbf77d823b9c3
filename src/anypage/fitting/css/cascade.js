// Reports which declarations are in force, as the browser's own cascade decides.
//
// Each declaration gets a twin beside it: a custom property, just as important, whose value is the
// declaration's number. The twin that an element computes to is that of the declaration in force,
// whatever layers, conditions, nesting or selectors are at work.
(doc, { declarations, names, selectors, parts }) => {
  const view = doc.defaultView;
  const twinsOf = (mark, number) => {
    const [name, value, longhands, isImportant, isInRule] = declarations[number];
    const priority = isImportant ? "!important" : "";
    const twins = view.CSS.supports(name, value) ? longhands.map((n) => `--anypage-${n}:${number}${priority}`) : [];
    // A custom property's computed value has its variables replaced, in the element's own scope.
    if (twins.length && value.includes("var(")) twins.push(`--anypage-value-${number}:${value}`);
    if (isInRule) twins.push(`--anypage-rule:${number}`, ...selectors.map((_, i) => `--anypage-new-${i}:initial`));
    return `;${twins.join(";")}`;
  };
  const withTwins = (css) => css.replace(/\/\*\ufdd0(\d+)\*\//g, twinsOf);
  for (const sheet of doc.querySelectorAll("style")) sheet.textContent = withTwins(sheet.textContent);
  for (const element of doc.querySelectorAll("[style]")) element.setAttribute("style", withTwins(element.getAttribute("style")));

  const sheetOf = (css) => Object.assign(doc.createElement("style"), { textContent: css });
  const ranks = ["rule", ...selectors.map((_, i) => `new-${i}`)];
  // The first layer loses to everything. It only stops the twins from being inherited.
  const resets = [...names, ...ranks].map((name) => `--anypage-${name}:initial`).join(";");
  doc.head.prepend(sheetOf(`@layer{*,::before,::after{${resets}}}`));
  const rules = selectors.flatMap((some, i) => some.map((selector, n) => `${selector}{--anypage-new-${i}:${n}}`));
  const last = doc.documentElement.appendChild(sheetOf(rules.join("")));

  const report = [];
  [doc.body, ...doc.body.querySelectorAll("*")].forEach((element, node) => {
    for (const part of parts) {
      const style = view.getComputedStyle(element, part);
      if (part && style.content === "none") continue;
      const twin = (name) => style.getPropertyValue(`--anypage-${name}`);
      const winners = names.flatMap((name) => {
        const number = twin(name);
        return number ? [[name, +number, twin(`value-${number}`)]] : [];
      });
      report.push([node, part, winners, ranks.map((name) => +(twin(name) || -1))]);
    }
  });
  last.remove();
  return [parseFloat(view.getComputedStyle(doc.documentElement).fontSize), report];
}
