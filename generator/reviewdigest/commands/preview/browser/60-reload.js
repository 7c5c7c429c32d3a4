// Following the build: its errors and warnings, and a reload when this page has changed.

const LONGEST_WAIT_FOR_A_PAGE = 5000;

const problems = make("pre", { id: "reviewdigest-problems", role: "alert" });
const stopped = make("p", { id: "reviewdigest-stopped", role: "status" });
const warnings = make("details", { id: "reviewdigest-warnings" });
const count = warnings.appendChild(make("summary"));
const list = warnings.appendChild(make("div"));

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
  const address = new URL(`state?${new URLSearchParams({ page: dataset.page, desk: desk?.key ?? "" })}`, src);
  const state = await fetch(address).then((reply) => reply.json()).catch(() => null);
  show(stopped, state ? "" : "The preview has stopped, so this page no longer follows your edits. Run reviewdigest serve again.");
  if (state && !state.is_complete && isLeaving()) leftAt = performance.now();
  const isStale = state?.version && (state.version !== dataset.version || state.base_path !== dataset.base);
  if (state?.desk && !isBusy) {
    // Only the secret of a restarted preview is taken while the page shows something older than the bar would.
    desk = isStale && desk ? { ...desk, secret: state.desk.secret } : state.desk;
    if (!isStale) drawBar();
  }
  if (isStale && !isPressed && !isLeaving() && !openForm && !isBusy) reload(state.base_path);
  if (state?.is_complete) showState(state);
  if (!state) warnings.remove();
  setTimeout(poll, state ? 200 : 2000);
}
poll();
