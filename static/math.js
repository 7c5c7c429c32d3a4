// With math = "browser": typeset what the build left as TeX. A formula that fails shows its source.
for (const element of document.querySelectorAll(".math")) {
  const source = element.textContent;
  const dollars = source.match(/^\$*/)[0].length;
  try {
    const tex = source.slice(dollars, source.length - dollars);
    element.outerHTML = reviewdigestTypeset(tex, element.classList.contains("math-display"), reviewdigestMacros);
  } catch {
    element.replaceWith(Object.assign(document.createElement("code"), { className: "math-error", textContent: source }));
  }
}
