// Added by the preview server to each page: every review's tag, with the lines that take the review down.
(() => {
  const paper = document.querySelector("button[data-save]")?.dataset.save;
  const BOX = "margin-top: 0.5rem; font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace";
  const LINES = "margin: 0.4rem 0; padding: 0.6rem; white-space: pre-wrap; overflow-wrap: anywhere; font: inherit; color: #f1efe9; background: #1c1f24";

  function tagBox(tag) {
    const make = (name, properties) => Object.assign(document.createElement(name), properties);
    const lines = `[papers.${JSON.stringify(paper)}.reviews.${tag}]\nhidden = true  # or: withdrawn = "Say why."\n`;
    const box = make("details", { className: "reviewdigest-tag", lang: "en", dir: "ltr", style: BOX });
    const shown = make("pre", { textContent: lines, style: LINES });
    const copy = make("button", { type: "button", textContent: "Copy for editorial.toml" });
    copy.addEventListener("click", () =>
      navigator.clipboard.writeText(lines).then(
        () => (copy.textContent = "Copied"),
        () => getSelection().selectAllChildren(shown),
      ),
    );
    const summary = make("summary", { style: "font: inherit", title: "Only the preview shows this" });
    summary.append("Tag ", make("code", { textContent: tag, style: "font: inherit; user-select: all" }));
    box.append(summary, shown, copy);
    return box;
  }

  if (!paper) return;
  for (const review of document.querySelectorAll("[data-review]")) {
    (review.querySelector("header") ?? review).append(tagBox(review.dataset.review));
  }
  const address = document.querySelector("a[rel~=bookmark]");
  if (address) (document.querySelector(".opening") ?? address.parentElement).append(tagBox(address.pathname.match(/-(\w+)\.html$/)[1]));
})();
