// The clipboard: the Copy buttons, and formulas in a selected passage.
{
  async function copyBlock(button) {
    const text = button.parentElement.querySelector("pre");
    try {
      await navigator.clipboard.writeText(text.textContent);
      say(button, gettext("Copied"));
    } catch {
      getSelection().selectAllChildren(text);
      say(button, gettext("Selected: now copy it"));
    }
    setTimeout(() => say(button, gettext("Copy")), 2500);
  }

  function formulaAround(node) {
    const element = node instanceof Element ? node : node.parentElement;
    return element?.closest(".math-box") ?? element?.closest(".katex");
  }

  function asTyped(formula) {
    const tex = formula.querySelector("annotation").textContent.trim();
    const display = formula.matches(".math-display");
    return Object.assign(document.createElement(display ? "div" : "span"), { textContent: display ? `$$${tex}$$` : `$${tex}$` });
  }

  // The sources stand in for the formulas for an instant, so that the browser itself lays out paragraphs and tables.
  function copyPassage(event) {
    const selection = getSelection();
    if (selection.isCollapsed || event.target.matches?.("input, textarea")) return;
    const range = selection.getRangeAt(0).cloneRange();
    const first = formulaAround(range.startContainer);
    const last = formulaAround(range.endContainer);
    const formulas = [...document.querySelectorAll(".katex")].map(formulaAround).filter((formula) => range.intersectsNode(formula));
    if (!formulas.length) return;

    const chosen = [selection.anchorNode, selection.anchorOffset, selection.focusNode, selection.focusOffset];
    if (first) range.setStartBefore(first);
    if (last) range.setEndAfter(last);
    const sources = formulas.map(asTyped);
    formulas.forEach((formula, place) => {
      formula.before(sources[place]);
      formula.hidden = true;
    });
    selection.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
    event.clipboardData.setData("text/plain", selection.toString());
    event.clipboardData.setData("text/html", shownMarkup(range));
    event.preventDefault();

    for (const source of sources) source.remove();
    for (const formula of formulas) formula.hidden = false;
    selection.setBaseAndExtent(...chosen);
  }

  function shownMarkup(range) {
    const passage = document.createElement("div");
    passage.append(range.cloneContents());
    for (const unseen of passage.querySelectorAll("[hidden]")) unseen.remove();
    for (const link of passage.querySelectorAll("a[href]")) link.setAttribute("href", link.href);
    return passage.innerHTML;
  }

  for (const button of document.querySelectorAll("[data-copy]")) {
    button.hidden = false;
    button.setAttribute("aria-live", "polite");
    button.addEventListener("click", () => copyBlock(button));
  }
  addEventListener("copy", copyPassage);
}
