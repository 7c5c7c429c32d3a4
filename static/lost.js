// On the 404 page: from a review's lost address, offer the way to its paper, if that still has a page.
"use strict";
(async () => {
  const review = /^(.*\/papers\/[^/]+)-v\d+-[0-9a-f]{8}(?:\.html)?$/.exec(location.pathname);
  if (!review) return;
  const paper = `${location.origin}${review[1]}.html`;
  const reply = await fetch(paper).catch(() => null);
  if (!reply?.ok) return;
  const link = document.getElementById("lost-paper");
  link.href = paper;
  link.hidden = false;
})();
