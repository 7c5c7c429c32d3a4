// The reader's place. A permanent address stays in the bar, and a page that is loaded again is as it was left.
{
  const asked = new URLSearchParams(location.search);
  const from = asked.get("from");
  const isForwarded = /\/papers\/[^/]+$/.test(location.pathname) && /^\w[\w.-]*$/.test(from ?? "");
  if (isForwarded) history.replaceState(null, "", from + location.hash);
  const isAgain = isForwarded ? asked.has("again") : performance.getEntriesByType("navigation")[0]?.type !== "navigate";

  const key = () => `reviewdigest:place:${location.pathname}${location.search}`;

  /** Each fold with a name that outlasts an edit elsewhere on the page. */
  function namedFolds() {
    const counts = new Map();
    return [...document.querySelectorAll("main details")].map((fold) => {
      const around = fold.closest("[id], [data-paper]");
      const name = around.id || around.dataset.paper;
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return [`${name} ${counts.get(name)}`, fold];
    });
  }

  function note() {
    const open = Object.fromEntries(namedFolds().map(([name, fold]) => [name, fold.open]));
    try {
      sessionStorage.setItem(key(), JSON.stringify({ top: scrollY, open }));
    } catch {
      // The browser allows no storage, so only its own memory of the place is left.
    }
  }

  function noted() {
    try {
      return JSON.parse(sessionStorage.getItem(key()));
    } catch {
      return null;
    }
  }

  let place = isAgain ? noted() : null;

  /** A page that fills itself later calls this again when it has. */
  async function restore() {
    if (!place) return;
    for (const [name, fold] of namedFolds()) fold.open = place.open[name] ?? fold.open;
    scrollTo({ top: place.top, behavior: "instant" });
    await document.fonts.ready;
    if (place) scrollTo({ top: place.top, behavior: "instant" });
  }

  for (const move of ["wheel", "pointerdown", "keydown", "hashchange"]) addEventListener(move, () => (place = null), { passive: true });
  addEventListener("pagehide", note);
  addEventListener("load", restore);
  restore();
  reviewdigest.restorePlace = restore;
}
