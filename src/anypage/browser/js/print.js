// The steps that make the page on stage print as it shows. printing.py runs one at a time.
async ([step, argument]) => {
  const root = document.documentElement;

  // An element of ours, which no rule of the page reaches.
  function added(parent, css, text = "") {
    const element = parent.appendChild(document.createElement("anypage-print"));
    element.style.cssText = `all:initial;position:absolute;white-space:pre;${css}`;
    element.textContent = text;
    return element;
  }

  // Layout starts font loads, and a font that arrives can bring its fallbacks into play.
  async function fontsLoaded() {
    for (;;) {
      root.getBoundingClientRect();
      const loading = [...document.fonts].filter((face) => face.status === "loading");
      if (!loading.length) return;
      await Promise.allSettled(loading.map((face) => face.loaded));
    }
  }

  // Print would answer media queries for the paper, and so might take a phone's layout.
  // And a cell that fillBlankCells fills must still count as empty.
  function freezeRules(holder) {
    if (holder.selectorText?.includes(":empty")) {
      holder.selectorText = holder.selectorText.replaceAll(":empty", ":is(:empty,[data-empty])");
    }
    if (holder.media?.length) {
      holder.media.mediaText = matchMedia(holder.media.mediaText).matches ? "all" : "not all";
    }
    for (const rule of holder.cssRules ?? []) freezeRules(rule);
  }

  // A cell without text would be missing from the tags, and its row out of step.
  function fillBlankCells() {
    for (const cell of document.querySelectorAll("td, th")) {
      if (cell.matches(":empty")) cell.dataset.empty = "";
      if (!cell.textContent.trim()) added(cell, "font:1px Arimo", "\u00a0");
    }
  }

  // In print, nothing blends with the canvas's own background, so the body paints it too.
  function repeatGround() {
    const pair = [root, document.body];
    const painted = pair.filter((element) => {
      const style = getComputedStyle(element);
      return style.backgroundImage !== "none" || style.backgroundColor !== "rgba(0, 0, 0, 0)";
    });
    if (painted.length === 2) return;
    const ground = painted.length ? getComputedStyle(painted[0]).background : "white";
    for (const element of pair) element.style.setProperty("background", ground, "important");
  }

  // What has a filter prints as a picture, so its words are laid over it, too faint to see.
  function restoreFilteredWords(body) {
    const filtered = [...body.querySelectorAll("*")].filter(
      (element) => getComputedStyle(element).filter !== "none",
    );
    const nodes = new Set();
    for (const element of filtered) {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) nodes.add(walker.currentNode);
    }
    const range = document.createRange();
    const origin = body.parentElement.getBoundingClientRect();
    const scale = body.getBoundingClientRect().width / body.offsetWidth;
    const words = [...nodes].flatMap((node) => {
      const style = getComputedStyle(node.parentElement);
      if (style.visibility !== "visible") return [];
      const size = parseFloat(style.fontSize) * scale;
      const font = `font:${style.fontWeight} ${size}px ${style.fontFamily}`;
      return [...node.data.matchAll(/\S+\s?/g)].map(({ 0: word, index }) => {
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        return [word.replace(/\s/, " "), range.getClientRects()[0], font];
      });
    });
    for (const [word, box, font] of words.filter(([, box]) => box)) {
      const place = `left:${box.x - origin.x}px;top:${box.y - origin.y}px`;
      added(body.parentElement, `${place};${font};color:#80808001`, word);
    }
  }

  const steps = {
    async prepare(needs) {
      for (const sheet of document.styleSheets) if (!sheet.href) freezeRules(sheet);
      fillBlankCells();
      if (needs.ground && document.body) repeatGround();
      await fontsLoaded();
      if (needs.words) document.querySelectorAll("body").forEach(restoreFilteredWords);
      await fontsLoaded();
    },

    // Gives each hidden stand-in a body, and sets them one below the other.
    spreadSheets(needs) {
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
      // Right-to-left sheets would start from the far edge of the paper, which is rounded up.
      const { direction } = getComputedStyle(root);
      for (const sheet of root.querySelectorAll("anypage-sheet")) sheet.style.direction = direction;
      root.style.setProperty("direction", "ltr", "important");
      return steps.prepare(needs);
    },

    // Leaves one plain body again.
    tidy() {
      for (const own of root.querySelectorAll("anypage-sheet, anypage-print")) own.remove();
      if (!document.body) root.append(document.createElement("body"));
    },

    // Marks each box that filters its backdrop, and lists its selector and its bounds.
    findGlass() {
      const found = [];
      for (const [number, element] of [...document.body.querySelectorAll("*")].entries()) {
        for (const part of ["", "::before", "::after"]) {
          const style = getComputedStyle(element, part);
          if (style.backdropFilter === "none" || (part && style.content === "none")) continue;
          let { x, y, width, height } = element.getBoundingClientRect();
          if (part) {
            const placed = style.position === "absolute";
            if (!placed || getComputedStyle(element).position === "static") continue;
            x += element.clientLeft + parseFloat(style.left);
            y += element.clientTop + parseFloat(style.top);
            [width, height] = [parseFloat(style.width), parseFloat(style.height)];
          }
          if (!(width >= 1 && height >= 1) || style.visibility !== "visible") continue;
          element.dataset.glass = number;
          found.push([`[data-glass="${number}"]`, part, { x, y, width, height }]);
        }
      }
      return found;
    },

    // Sets the rules that stand last in the head, in place of those that it set before.
    async setRules(css) {
      document.head.querySelector("style[data-print]")?.remove();
      const style = document.head.appendChild(document.createElement("style"));
      style.dataset.print = "";
      style.textContent = css;
      await new Promise(requestAnimationFrame);
    },
  };
  return steps[step](argument);
}
