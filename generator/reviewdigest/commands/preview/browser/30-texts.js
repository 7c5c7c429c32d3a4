// Editing a text where it stands. The preview's pages mark each with its field and its wording.

const texts = [...document.querySelectorAll("main [data-field]")].filter((text) => !text.closest("[data-paper]"));
const editButtons = new Map();

/** A guess, which the server checks against the wording. */
function reviewOf(text) {
  const tag = text.closest("[data-review]")?.dataset.review;
  const row = desk.bar.records.find((one) => tag && one.name.endsWith(`-${tag}`)) ?? desk.bar.subject;
  return row?.name ?? "";
}

/** `words` are selected if the source has them as they were shown. */
async function edit({ review, field, mark }, place, words = "") {
  const order = { act: "open", paper: desk.bar.paper, review, field, mark };
  const found = await send(order);
  if (found.refused) return say(found.refused, true);
  const box = showForm({
    label: fieldName(field),
    order: { ...order, act: "edit", review: found.review, mark: found.mark },
    source: found.source,
    others: found.is_item ? [["remove", "Remove this item"]] : [],
    place,
  });
  const start = words ? box.value.indexOf(words) : -1;
  if (start >= 0) box.setSelectionRange(start, start + words.length);
}

function editInPlace(text, words = getSelection().toString().trim()) {
  editButtons.get(text).focus({ preventScroll: true }); // so that closing the form comes back here
  const place = (form) => {
    const line = text.closest("h1, h2, h3, h4, h5, h6, p, summary");
    for (let fold = text.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    (line ?? text).after(form);
    text.hidden = !line;
    return () => (text.hidden = false);
  };
  return edit({ review: reviewOf(text), ...text.dataset }, place, words);
}

/** It has no text of its own, so that copying and searching the page find only the review's words. */
function addEditButton(text) {
  const attributes = { class: "desk-edit", lang: "en", "aria-label": `Edit ${fieldName(text.dataset.field)}` };
  const made = button("edit", "", () => editInPlace(text), attributes);
  made.addEventListener("mousedown", (event) => event.preventDefault()); // which would drop the selection
  const control = text.closest("a, summary");
  let end = text;
  while (end.lastElementChild?.matches("p, ul, ol, li, .prose") && !end.lastElementChild.nextSibling?.textContent.trim()) end = end.lastElementChild;
  if (control) control.after(made);
  else end.append(made);
  editButtons.set(text, made);
}

/** The one with the selection or the focus, or else the first in view. */
function textAtHand() {
  const selection = getSelection();
  const here = selection.isCollapsed ? document.activeElement : selection.anchorNode;
  const isInView = (text) => text.checkVisibility?.() !== false && text.getBoundingClientRect().top >= 0;
  return texts.find((text) => text.contains(here) || editButtons.get(text) === here) ?? texts.find(isInView);
}

function stepThroughTexts(step) {
  const shown = texts.filter((text) => editButtons.get(text).checkVisibility?.() !== false);
  const place = shown.findIndex((text) => editButtons.get(text) === document.activeElement);
  const text = place < 0 ? textAtHand() : shown[place + step];
  editButtons.get(text)?.focus({ preventScroll: true });
  text?.scrollIntoView({ block: "nearest" });
}

if (desk?.bar.paper) {
  texts.forEach(addEditButton);
  const saved = texts.find((text) => text.dataset.field === kept.get("focus"));
  editButtons.get(saved)?.focus({ preventScroll: true });
  kept.set("focus", null);
  if (desk.bar.subject?.is_draft) {
    for (const fold of document.querySelectorAll("main details")) fold.open ||= texts.some((text) => fold.contains(text));
  }
}
