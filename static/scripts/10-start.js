// The files of this folder are joined into site.js. It is a classic script, because browsers refuse modules to a page
// opened from disk. Each part keeps its names in a block, and shares what it must through `reviewdigest`.
"use strict";
{
  const folder = new URL(".", document.currentScript.src);

  const load = (name) =>
    new Promise((settled) => {
      const script = Object.assign(document.createElement("script"), { src: new URL(name, folder), async: false });
      script.onload = script.onerror = settled;
      document.head.append(script);
    });

  /** With math = "browser", typesets the formulas that the page holds now. */
  async function typeset() {
    if (!document.querySelector(".math")) return;
    const engine = globalThis.reviewdigestTypeset ? [] : ["katex/katex.min.js", "katex/mhchem.min.js", "typeset.js", "macros.js"];
    await Promise.all([...engine, "math.js"].map(load));
  }

  function startSearch() {
    if (location.protocol !== "file:") return import(new URL("search/page.js", folder));
    document.querySelector("#from-disk").hidden = false;
    for (const part of document.querySelectorAll(".search form, .results")) part.hidden = true;
  }

  // An editor's own base.html may be older than fonts.css.
  if (!document.querySelector('link[href$="fonts.css"]')) {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL("fonts.css", folder) }));
  }

  globalThis.reviewdigest = { root: new URL("..", folder), typeset };
  typeset();
  if (document.querySelector(".search")) startSearch();
}
