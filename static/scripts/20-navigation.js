// Getting about: the key for search, and links into folds.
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

  function unfoldTarget() {
    const target = document.getElementById(location.hash.slice(1));
    const fold = target?.closest("details:not([open])");
    if (fold) {
      fold.open = true;
      target.scrollIntoView();
    }
  }

  unfoldTarget();
  addEventListener("hashchange", unfoldTarget);
  addEventListener("keydown", slashToSearch);
}
