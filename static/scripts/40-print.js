// Paper can neither unfold nor scroll.
{
  const inEms = (width, element) => width / parseFloat(getComputedStyle(element).fontSize);

  // The page still has the screen's layout, so this only notes widths in ems. The print styles scale by them.
  function noteWidths() {
    for (const box of document.querySelectorAll(".math-box")) {
      const parts = [...box.querySelectorAll(".katex-base")].map((base) => base.getBoundingClientRect().width);
      const widest = parts.reduce((most, width) => Math.max(most, width), 0);
      if (widest) box.style.setProperty("--ems", inEms(widest, box.querySelector(".katex")));
    }
    for (const table of document.querySelectorAll(".prose table")) {
      table.classList.add("at-narrowest");
      table.style.setProperty("--ems", inEms(table.scrollWidth, table));
      table.classList.remove("at-narrowest");
    }
  }

  // Printing does not wait for a font that only a folded part uses. Measuring a fold makes the browser ask for it now.
  reviewdigest.loadFoldedFonts = () => {
    for (const part of document.querySelectorAll("main details:not([open]) > :not(summary)")) part.getBoundingClientRect();
  };
  addEventListener("load", reviewdigest.loadFoldedFonts);

  addEventListener("beforeprint", () => {
    const folds = [...document.querySelectorAll("main details:not([open])")];
    for (const fold of folds) fold.open = true;
    noteWidths();
    addEventListener("afterprint", () => folds.forEach((fold) => (fold.open = false)), { once: true });
  });
}
