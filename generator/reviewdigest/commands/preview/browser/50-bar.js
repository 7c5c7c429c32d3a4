// The bar, and its keys.

const tray = make("div", { class: "desk-tray" });
const notices = tray.appendChild(make("div"));
const controls = make("div", { class: "desk-controls" });
const status = make("p", { class: "desk-said", role: "status" });
const barElement = make("aside", { "data-desk": true, lang: "en", dir: "ltr", "aria-label": "Editor’s desk" }, tray, controls, status);

function say(words, isRefusal = false) {
  status.textContent = status.title = words;
  status.classList.toggle("desk-refusal", isRefusal);
}

/** A button whose first letter is its key. */
function keyed(action, label, act, attributes = {}) {
  return button(action, [make("u", {}, label[0]), label.slice(1)], act, { "aria-keyshortcuts": label[0].toLowerCase(), ...attributes });
}

function decide(row, act) {
  if (!shownMark) return say("This page may be out of date. Mend the error in the build first.", true);
  actFromBar({ ...about(row, act), mark: shownMark });
}

function buttonsFor({ subject, records, next, undo, is_edited }) {
  const isLive = subject && !subject.is_draft;
  const pickable = subject ?? (desk.bar.paper && records.find((row) => row.week));
  return [
    subject?.is_draft && keyed("approve", "Approve", () => decide(subject, "approve"), { class: "desk-main" }),
    subject?.is_draft && keyed("reject", "Reject", () => decide(subject, "reject")),
    pickable?.week && keyed("pick", pickable.pick === null ? "Pick" : "Picked ✓", () => askForPick(pickable)),
    isLive && keyed("correct", "Correction note", () => askForCorrection(subject), { class: is_edited && "desk-main" }),
    isLive && button("reply", "Reply", () => askForReply(subject)),
    isLive && button("withdraw", "Withdraw", () => askForNotice(subject)),
    isLive && button("hide", "Hide", () => actFromBar(about(subject, "hide"))),
    (next || subject?.is_draft) && keyed("next", subject?.is_draft ? "Next" : "Next draft", () => needsAttention() || location.assign(addressOf(next || QUEUE))),
    keyed("undo", "Undo", () => actFromBar({ act: "undo", mark: undo[0] }), { disabled: !undo, title: undo && `Undo: ${undo[1]}` }),
  ];
}

const QUEUE = "drafts/index.html";

function whereWeAre({ subject, place, waiting }) {
  const queue = make("a", { href: addressOf(QUEUE) }, place ? `${place} of ${counted(waiting, "draft")}` : `${counted(waiting, "draft")} waiting`);
  if (!subject) return make("p", {}, waiting > 0 && queue);
  const what = subject.is_draft ? [queue, !subject.is_review && ` · ${subject.label}`] : ["Live, tag ", make("code", {}, subject.name.split("-").pop())];
  return make("p", {}, what, " · ", make("code", {}, subject.file));
}

/** On a page that sets reviews side by side, the acts on one review are on its own page. */
function ownPages({ subject, records, paper }) {
  if (subject || !paper || !records.length) return null;
  const current = records.filter((row) => document.querySelector(`[data-review="${row.name.split("-").pop()}"]`));
  return make("p", { class: "desk-reviews" }, "Act on: ", current.map((row) => make("a", { href: addressOf(row.page) }, row.label)));
}

const keySwitch = make("input", { type: "checkbox", checked: !kept.get("keys off"), change: () => kept.set("keys off", !keySwitch.checked) });
const help = make(
  "details",
  { class: "desk-help" },
  make("summary", {}, "Keys"),
  make(
    "div",
    {},
    make("p", {}, "The underlined letter presses a button. J and K go from text to text. E edits that text, or the one with the selection."),
    make("label", {}, keySwitch, " Use these keys"),
  ),
);

function drawBar() {
  const { bar } = desk;
  const focused = controls.contains(document.activeElement) && document.activeElement.dataset.action;
  controls.replaceChildren(whereWeAre(bar), make("div", {}, buttonsFor(bar), help));
  if (focused) controls.querySelector(`[data-action="${focused}"]`)?.focus();
  const held = bar.subject?.held && make("p", { class: "desk-held" }, `Held: ${bar.subject.held}. `, bar.touched && make("a", { href: "#desk-differences" }, "See what differs"));
  const offer = bar.is_edited && make("p", {}, "You have changed a live review. A correction note tells its readers.");
  const warning = bar.warning && make("p", { class: "desk-held", role: "alert" }, bar.warning);
  const repeats = (bar.has_removed || bar.repeats.length > 0) && drawRepeats(bar);
  notices.replaceChildren(...[warning, held, ownPages(bar), repeats, offer].filter(Boolean));

  const queue = document.querySelector(".desk-queue");
  if (queue) drawQueue(queue, bar.records);
  document.querySelector(".desk-differences")?.remove();
  if (bar.touched || bar.differences.length) document.querySelector("main")?.prepend(drawDifferences(bar));
  if (!(bar.paper || bar.waiting || bar.said || queue)) barElement.remove();
  else if (!barElement.isConnected) document.body.append(barElement);

  // A screen reader tells only of a change, so a new line comes a moment after the page.
  if (kept.get("said") === `${bar.turn} ${bar.said}`) say(bar.said);
  else setTimeout(() => say(bar.said), 50);
  kept.set("said", `${bar.turn} ${bar.said}`);
}

function onKey(event) {
  const isTyping = event.target.closest?.("input:not([type=checkbox]), textarea, select, [contenteditable], .desk-form");
  if (!desk || isTyping || isBusy || !keySwitch.checked || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const pressed = [...controls.querySelectorAll("button")].find((one) => one.getAttribute("aria-keyshortcuts") === key);
  if (openForm && pressed) openForm.box.focus(); // the editor takes the form to have the focus, and is typing
  else if (pressed && !event.repeat) pressed.click();
  else if (editButtons.size && key === "e" && !openForm) editButtons.get(textAtHand())?.click();
  else if (editButtons.size && (key === "j" || key === "k")) stepThroughTexts(key === "j" ? 1 : -1);
  else return;
  event.preventDefault();
}

new ResizeObserver(() => document.documentElement.style.setProperty("--desk-height", `${barElement.offsetHeight}px`)).observe(barElement);
addEventListener("keydown", onKey);
if (desk) drawBar();
