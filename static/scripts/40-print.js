// Paper can neither unfold nor scroll.
{
  // In ems. A wider table would be set in under 6.5 pt, and not every browser can turn a single sheet.
  const WIDEST_WHOLE = 70;
  const WIDEST_PART = 50;
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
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
      const columns = [...table.rows[0].cells].map((cell) => inEms(cell.getBoundingClientRect().width, table));
      table.classList.remove("at-narrowest");
      table.style.setProperty("--ems", sum(columns));
      if (sum(columns) > WIDEST_WHOLE && columns.length > 2) table.after(...partsOf(table, columns));
    }
  }

  // Tables of a few columns each, which all repeat the first, since that one names the rows.
  function partsOf(table, columns) {
    const each = (sum(columns) - columns[0]) / Math.ceil(sum(columns) / WIDEST_PART);
    const groups = [];
    let done = 0;
    for (let column = 1; column < columns.length; done += columns[column++]) {
      (groups[Math.floor((done + columns[column] / 2) / each)] ??= [0]).push(column);
    }
    return groups.filter(Boolean).map((group) => {
      const part = table.cloneNode(true);
      for (const row of part.rows) row.replaceChildren(...group.map((column) => row.cells[column]));
      part.classList.add("printed-part");
      part.style.setProperty("--ems", sum(group.map((column) => columns[column])));
      return part;
    });
  }

  const removeParts = () => document.querySelectorAll(".printed-part").forEach((part) => part.remove());
  addEventListener("afterprint", removeParts);

  // Printing does not wait for a font that only a folded part uses. Measuring a fold makes the browser ask for it now.
  reviewdigest.loadFoldedFonts = () => {
    for (const part of document.querySelectorAll("main details:not([open]) > :not(summary)")) part.getBoundingClientRect();
  };
  addEventListener("load", reviewdigest.loadFoldedFonts);

  addEventListener("beforeprint", () => {
    const folds = [...document.querySelectorAll("main details:not([open])")];
    for (const fold of folds) fold.open = true;
    removeParts();
    noteWidths();
    addEventListener("afterprint", () => folds.forEach((fold) => (fold.open = false)), { once: true });
  });
}
