// Compiles Tailwind's classes in a blank tab. `load` runs Tailwind's own browser build.
// The page's scripts are not here: only its class names, its CSS and its config as data.
async (load, request) => {
  const { version, classes, css, config } = JSON.parse(request);

  async function compileVersion3() {
    load();
    if (version === 2) {
      // These three were renamed in version 3.
      const renamed = ({ colors }) => ({ green: colors.emerald, yellow: colors.amber, purple: colors.violet });
      config.theme = { extend: { colors: renamed } };
    }
    const source = `@tailwind base;@tailwind components;@tailwind utilities;${css}`;
    return createTailwindcss({ tailwindConfig: config }).generateStylesFromContent(source, [classes]);
  }

  // This build reads the document, and later adds a style element to it.
  function compileVersion4() {
    const source = Object.assign(document.createElement("style"), { type: "text/tailwindcss", textContent: css });
    document.head.append(source);
    document.body.style.setProperty("display", "none", "important");
    document.body.append(Object.assign(document.createElement("p"), { className: classes }));
    return new Promise((resolve, reject) => {
      addEventListener("unhandledrejection", (event) => reject(event.reason));
      const output = () => document.querySelector("style:not([type])")?.textContent;
      new MutationObserver(() => output() && resolve(output())).observe(document.head, { childList: true, subtree: true });
      load();
    });
  }

  try {
    return { css: await (version === 4 ? compileVersion4() : compileVersion3()) };
  } catch (error) {
    return { problem: `${error?.reason ?? error?.message ?? error}` };
  }
}
