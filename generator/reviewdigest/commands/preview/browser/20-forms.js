// The one open form. What is typed into it is kept until it has been saved or cancelled, even across a reload.

/** Null, or its `element`, its `box`, whether it `isChanged()`, and how to `close()` it. */
let openForm = null;

/** An act that leaves the page waits until the typed words are saved or cancelled. */
function needsAttention() {
  if (!openForm?.isChanged()) return false;
  openForm.box.focus();
  say("Save or cancel the open form first.", true);
  return true;
}

/**
 * `order` is sent with the typed text and the values of `fields`. `others` are further acts, as [act, label].
 * `place` puts the form on the page, and may give a function that tidies up after it.
 */
function showForm({ label, order, source = "", fields = [], others = [], saveLabel = "Save", isOneLine = false, place }) {
  openForm?.close();
  const opener = document.activeElement;
  const name = [order.act, order.paper, order.review, order.field].join(" ");
  const unsaved = kept.get(name);
  const once = newId();
  const box = make("textarea", { id: "desk-text", dir: "auto", rows: 2, required: order.act !== "edit" && !isOneLine });
  const alert = make("div", { role: "alert", class: "desk-refusal" });
  box.value = source;
  const original = box.value; // with its line ends as a browser has them
  let mark = order.mark;
  if (unsaved) ({ text: box.value, mark } = unsaved);

  function grow() {
    const top = scrollY;
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + 2}px`;
    scrollTo({ top, behavior: "instant" });
  }

  function close() {
    openForm = null;
    element.remove();
    tidy?.();
    if (opener.isConnected) opener.focus({ preventScroll: true });
  }

  function forget() {
    kept.set(name, null);
    close();
  }

  async function submit(chosen) {
    if (isBusy) return;
    if (chosen === "edit" && box.value === original) return forget();
    const values = Object.fromEntries(new FormData(element));
    const sent = { ...order, ...values, comment: Number(values.comment ?? 0), act: chosen, once, mark, text: box.value };
    const refusal = await act(sent, () => {
      kept.set(name, null);
      kept.set("focus", order.field ?? null);
      openForm = null;
    });
    if (!refusal) return;
    alert.replaceChildren(make("p", {}, `Not saved. ${refusal}`));
    if (order.field) await showTheirs();
  }

  /** Someone else's wording is replaced only after the editor has seen it. */
  async function showTheirs() {
    const now = await send({ ...order, act: "open", mark: "" });
    if (now.refused || now.mark === mark) return;
    const replace = () => {
      mark = now.mark;
      submit("edit");
    };
    alert.append(make("p", {}, "The file now says:"), make("blockquote", {}, now.source), button("replace", "Replace that with mine", replace));
  }

  function keydown(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey || (isOneLine && event.target === box))) {
      event.preventDefault();
      element.requestSubmit();
    }
  }

  function onSubmit(event) {
    event.preventDefault();
    submit(order.act);
  }

  const hint = `${isOneLine ? "Enter" : "Ctrl+Enter"} saves. Esc closes, and keeps your words.`;
  const element = make(
    "form",
    { class: "desk-form", lang: "en", dir: "ltr", keydown, submit: onSubmit },
    make("label", { for: box.id }, label, unsaved && " (your unsaved words are back)"),
    box,
    fields.length && make("p", {}, fields),
    alert,
    make(
      "p",
      {},
      make("button", { "data-action": "save" }, saveLabel),
      button("cancel", "Cancel", forget),
      others.map(([other, words]) => button(other, words, () => submit(other))),
      make("small", {}, hint),
    ),
  );
  box.addEventListener("input", () => {
    kept.set(name, box.value === original ? null : { text: box.value, mark });
    grow();
  });
  const tidy = place(element);
  openForm = { element, box, close, isChanged: () => box.value !== original };
  grow();
  box.focus({ preventScroll: true });
  element.scrollIntoView({ block: "nearest" });
  return box;
}

addEventListener("beforeunload", (event) => openForm?.isChanged() && event.preventDefault());

const inTray = (element) => tray.prepend(element);
const about = (row, act) => ({ act, paper: row.paper, review: row.name });

function dateField() {
  const today = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  return make("label", {}, "Date ", make("input", { name: "date", type: "date", value: today, required: true }));
}

function askForPick(row) {
  showForm({
    label: `Why do you pick it for ${row.week}? Readers see this. It may stay empty.`,
    order: about(row, "pick"),
    source: row.pick ?? "",
    others: row.pick === null ? [] : [["unpick", "Take back the pick"]],
    saveLabel: "Pick",
    isOneLine: true,
    place: inTray,
  });
}

function askForNotice(row) {
  const label = "Why is the review withdrawn? This notice takes its place.";
  showForm({ label, order: about(row, "withdraw"), fields: [dateField()], saveLabel: "Withdraw", place: inTray });
}

function askForCorrection(row) {
  const label = "What was wrong, and what did you change? Readers see this note.";
  showForm({ label, order: about(row, "correct"), fields: [dateField()], saveLabel: "Add the note", place: inTray });
}

function askForReply(row) {
  const comments = Array.from({ length: row.comments }, (_, place) => make("option", { value: place + 1 }, `major comment ${place + 1}`));
  const fields = [
    make("label", {}, "From ", make("input", { name: "author", value: "The authors", required: true })),
    make("label", {}, "It answers ", make("select", { name: "comment" }, make("option", { value: "0" }, "the whole review"), comments)),
    dateField(),
  ];
  showForm({ label: "The reply, in their words", order: about(row, "reply"), fields, saveLabel: "Add the reply", place: inTray });
}
