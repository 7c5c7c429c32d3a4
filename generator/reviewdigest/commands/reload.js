// Added by the preview server to each page that it sends. It is never part of a built site.
(() => {
  const { src, dataset } = document.currentScript;
  const KEY = "reviewdigest-place";
  const folds = () => [...document.querySelectorAll("details")];

  const place = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (place) {
    folds().forEach((fold, number) => (fold.open = place.open[number] ?? fold.open));
    addEventListener("load", () => document.fonts.ready.then(() => scrollTo(0, place.top)));
  }

  const overlay = Object.assign(document.createElement("pre"), { id: "reviewdigest-problems", role: "alert" });
  overlay.style.cssText = `position: fixed; inset: auto 0 0; z-index: 9999; max-height: 70vh; margin: 0; padding: 1.25rem 1.5rem;
    overflow: auto; border-top: 4px solid #e5534b; border-radius: 0; background: #1c1f24; color: #f1efe9;
    font: 14px/1.55 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap`;

  function show(problems) {
    const text = `The last edit could not be built. This page reloads when it is fixed.\n\n${problems}`;
    if (!problems) overlay.remove();
    else if (!overlay.isConnected || overlay.textContent !== text) document.body.append(Object.assign(overlay, { textContent: text }));
  }

  // Polling, because each event stream would hold one of the browser's six connections to this server.
  async function poll() {
    const state = await fetch(new URL("state", src)).then((reply) => reply.json()).catch(() => null);
    if (state && state.edition && state.edition !== dataset.edition) {
      sessionStorage.setItem(KEY, JSON.stringify({ top: scrollY, open: folds().map((fold) => fold.open) }));
      if (state.base_path === dataset.base) location.reload();
      else location.replace(state.base_path + location.pathname.slice(dataset.base.length) + location.search);
      return;
    }
    if (state) show(state.problems);
    setTimeout(poll, state ? 700 : 3000);
  }
  poll();
})();
