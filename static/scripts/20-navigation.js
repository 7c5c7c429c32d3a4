// Getting about: the key for search, links into folds, the menus, and the permanent address of a comment or a reply.
{
  function slashToSearch(event) {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches?.("input:not([type=checkbox]), textarea, [contenteditable]")) return;
    const box = document.querySelector("input[name=q]");
    const link = document.querySelector('.masthead a[href$="search.html"]');
    if (box || link) event.preventDefault();
    if (box) box.focus();
    else link?.click();
  }

  function partAt(hash) {
    try {
      return document.getElementById(decodeURIComponent(hash.slice(1)));
    } catch {
      return null; // a stray % sign
    }
  }

  /** Opens the folds around a part, and the part's own if it is a folded section or reply. */
  function reveal(hash) {
    const target = partAt(hash);
    // The style for :target does not follow an address that a script has put in the bar.
    for (const marked of document.querySelectorAll(".targeted")) marked.classList.remove("targeted");
    if (!target) return;
    target.classList.add("targeted");
    const folds = [...document.querySelectorAll("details:not([open])")].filter((fold) => fold.contains(target));
    for (const fold of folds) fold.open = true;
    if (folds.length) target.scrollIntoView();
  }

  // The permanent address only leads back to this page, so it goes into the bar without a visit.
  function showPermanent(link) {
    try {
      history.replaceState(null, "", link.href);
    } catch {
      location.hash = link.hash; // a page opened from disk may not change its path
    }
    document.getElementById(link.hash.slice(1)).scrollIntoView();
  }

  function follow(event) {
    const link = event.target.closest?.("a[href*='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (link.matches(".number, .permalink") && document.getElementById(link.hash.slice(1))?.contains(link)) {
      event.preventDefault();
      showPermanent(link);
    }
    if (!event.defaultPrevented && link.pathname !== location.pathname) return;
    link.closest("[popover]")?.togglePopover?.(false);
    reveal(link.hash);
  }

  reveal(location.hash);
  addEventListener("hashchange", () => reveal(location.hash));
  addEventListener("click", follow);
  addEventListener("keydown", slashToSearch);
}
