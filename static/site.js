// Conveniences for every page. A classic script, because browsers refuse modules to a page opened from disk.
(() => {
  const folder = new URL(".", document.currentScript.src);

  function load(name) {
    const script = Object.assign(document.createElement("script"), { src: new URL(name, folder), async: false });
    document.head.append(script);
  }

  function startSearch() {
    if (location.protocol !== "file:") return import(new URL("search/page.js", folder));
    document.querySelector("#from-disk").hidden = false;
    for (const part of document.querySelectorAll(".search form, .results")) part.hidden = true;
  }

  async function copy(button) {
    const text = button.parentElement.querySelector("pre");
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text);
      button.textContent = "Selected: now copy it";
    }
    setTimeout(() => (button.textContent = "Copy"), 2500);
  }

  function unfoldTarget() {
    const target = document.getElementById(location.hash.slice(1));
    const fold = target?.closest("details:not([open])");
    if (fold) {
      fold.open = true;
      target.scrollIntoView();
    }
  }

  function unfoldForPrint() {
    const folds = [...document.querySelectorAll("details:not([open])")];
    for (const fold of folds) fold.open = true;
    addEventListener("afterprint", () => folds.forEach((fold) => (fold.open = false)), { once: true });
  }

  function slashToSearch(event) {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches?.("input:not([type=checkbox]), textarea, [contenteditable]")) return;
    const box = document.querySelector("input[name=q]");
    const link = document.querySelector('.masthead a[href$="search.html"]');
    if (box || link) event.preventDefault();
    if (box) box.focus();
    else link?.click();
  }

  if (document.querySelector(".math")) ["katex/katex.min.js", "typeset.js", "macros.js", "math.js"].forEach(load);
  if (document.querySelector(".search")) startSearch();
  for (const button of document.querySelectorAll("[data-copy]")) {
    button.hidden = false;
    button.setAttribute("aria-live", "polite");
    button.addEventListener("click", () => copy(button));
  }
  unfoldTarget();
  addEventListener("hashchange", unfoldTarget);
  addEventListener("beforeprint", unfoldForPrint);
  addEventListener("keydown", slashToSearch);
})();
