// Added by the preview server to each page that it sends. It is never part of a built site.
(() => {
  const { src, dataset } = document.currentScript;
  const KEY = "reviewdigest-place";
  const MONO = "font: 14px/1.55 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; color: #f1efe9; background: #1c1f24";
  const CORNER = `position: fixed; inset: auto 0.75rem 0.75rem auto; z-index: 9998; max-width: min(48rem, 100vw - 1.5rem); max-height: 60vh;
    margin: 0; padding: 0.3rem 0.8rem; overflow: auto; border-left: 3px solid #d49a14; border-radius: 4px; ${MONO}`;
  const folds = () => [...document.querySelectorAll("details:not(#reviewdigest-warnings)")];

  const place = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (place) {
    folds().forEach((fold, number) => (fold.open = place.open[number] ?? fold.open));
    addEventListener("load", () => document.fonts.ready.then(() => scrollTo(0, place.top)));
  }

  function element(tag, style, properties) {
    const made = Object.assign(document.createElement(tag), properties);
    made.style.cssText = style;
    return made;
  }

  const problems = element(
    "pre",
    `position: fixed; inset: auto 0 0; z-index: 9999; max-height: 70vh; margin: 0; padding: 1.25rem 1.5rem; overflow: auto;
    border-top: 4px solid #e5534b; border-radius: 0; ${MONO}`,
    { id: "reviewdigest-problems", role: "alert" },
  );
  const stopped = element("p", CORNER, { id: "reviewdigest-stopped", role: "status" });
  const warnings = element("details", CORNER, { id: "reviewdigest-warnings" });
  const count = warnings.appendChild(element("summary", "font: inherit; color: inherit"));
  const list = warnings.appendChild(element("div", "padding-bottom: 0.5rem"));

  function show(box, text, holder = box) {
    if (!text) return box.remove();
    if (holder.textContent !== text) holder.textContent = text;
    if (!box.isConnected) document.body.append(box);
  }

  function showState(state) {
    const [heading, ...lines] = state.warnings.trim().split("\n");
    if (count.textContent !== heading) count.textContent = heading;
    show(warnings, lines.join("\n"), list);
    show(problems, state.problems && `The last edit could not be built. This page reloads when it is fixed.\n\n${state.problems}`);
  }

  function reload(base) {
    sessionStorage.setItem(KEY, JSON.stringify({ top: scrollY, open: folds().map((fold) => fold.open) }));
    if (base === dataset.base) location.reload();
    else location.replace(base + location.pathname.slice(dataset.base.length) + location.search);
  }

  // Polling, because each event stream would hold one of the browser's six connections to this server.
  async function poll() {
    const address = new URL(`state?${new URLSearchParams({ page: dataset.page })}`, src);
    const state = await fetch(address).then((reply) => reply.json()).catch(() => null);
    show(stopped, state ? "" : "The preview has stopped, so this page no longer follows your edits. Run reviewdigest serve again.");
    if (state?.version && (state.version !== dataset.version || state.base_path !== dataset.base)) return reload(state.base_path);
    if (state?.is_complete) showState(state);
    if (!state) warnings.remove();
    setTimeout(poll, state ? 200 : 2000);
  }
  poll();
})();
