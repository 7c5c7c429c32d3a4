// Added by the preview server to each page that it sends. It is never part of a built site.
(() => {
  const { src, dataset } = document.currentScript;
  const LONGEST_WAIT_FOR_A_PAGE = 5000;
  const MONO = "font: 14px/1.55 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; color: #f1efe9; background: #1c1f24";
  const CORNER = `position: fixed; inset: auto 0.75rem 0.75rem auto; z-index: 9998; max-width: min(48rem, 100vw - 1.5rem); max-height: 60vh;
    margin: 0; padding: 0.3rem 0.8rem; overflow: auto; border-left: 3px solid #d49a14; border-radius: 4px; ${MONO}`;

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

  // A reload would cancel a click, and the way to a page that is waiting for the build.
  // Nothing says when a link was only a download, so the wait ends a while after the build does.
  let isPressed = false;
  let leftAt = -Infinity;
  const isLeaving = () => performance.now() - leftAt < LONGEST_WAIT_FOR_A_PAGE;
  addEventListener("pointerdown", ({ button }) => (isPressed = button === 0));
  for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, () => setTimeout(() => (isPressed = false), 100));
  addEventListener("beforeunload", () => (leftAt = performance.now()));

  function reload(base) {
    if (base === dataset.base) location.reload();
    else location.replace(base + location.pathname.slice(dataset.base.length) + location.search);
  }

  // Polling, because each event stream would hold one of the browser's six connections to this server.
  async function poll() {
    const address = new URL(`state?${new URLSearchParams({ page: dataset.page })}`, src);
    const state = await fetch(address).then((reply) => reply.json()).catch(() => null);
    show(stopped, state ? "" : "The preview has stopped, so this page no longer follows your edits. Run reviewdigest serve again.");
    if (state && !state.is_complete && isLeaving()) leftAt = performance.now();
    const isStale = state?.version && (state.version !== dataset.version || state.base_path !== dataset.base);
    if (isStale && !isPressed && !isLeaving()) reload(state.base_path);
    if (state?.is_complete) showState(state);
    if (!state) warnings.remove();
    setTimeout(poll, state ? 200 : 2000);
  }
  poll();
})();
