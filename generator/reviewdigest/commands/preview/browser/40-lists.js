// The queue, what a held draft changes, and where removed words still stand.

function queueItem(row) {
  const decision = (act, label) => button(act, label, () => actFromBar({ ...about(row, act), mark: row.mark }));
  const details = [row.label, row.pick !== null && "picked", !row.page && "it has no page"];
  return make(
    "li",
    { "data-paper": row.paper },
    row.page ? make("a", { href: addressOf(row.page) }, row.title) : make("b", {}, row.title),
    make("p", {}, row.verdict && [make("b", {}, row.verdict), " · "], details.filter(Boolean).join(" · "), " · ", make("code", {}, row.file)),
    row.held && make("p", { class: "desk-held" }, `Held: ${row.held}.`),
    !row.page && make("p", {}, decision("approve", "Approve"), " ", decision("reject", "Reject")),
  );
}

function drawQueue(holder, rows) {
  const list = (heading, some) => (some.length ? [make("h2", {}, heading), make("ol", {}, some.map(queueItem))] : []);
  const held = rows.filter((row) => row.held);
  const ordinary = rows.filter((row) => !row.held);
  holder.replaceChildren(...list(`${ordinary.length} to read`, ordinary), ...list(`${held.length} held`, held));
  if (rows.length) return;
  const publish = make("code", {}, "reviewdigest publish");
  holder.append(make("p", { class: "empty" }, "No draft is waiting. To put the approved reviews on the site, run ", publish, "."));
}

/** Long stretches that did not change are cut to their ends. */
function drawRun([kind, words]) {
  if (kind === "same") return words.length > 200 ? `${words.slice(0, 80)} … ${words.slice(-80)}` : words;
  return make(kind, {}, make("span", { class: "desk-unseen" }, kind === "ins" ? "added: " : "dropped: "), words);
}

/** With nothing to compare, every word is new and none is marked. Edit selects the first words that are marked. */
function drawDifference([field, runs], { subject, touched }) {
  const added = runs.find(([kind]) => kind === "ins")?.[1] ?? "";
  const open = () => edit({ review: subject.name, field, mark: "" }, inTray, touched ? added : "");
  const canEdit = added && field !== "verdict" && field !== "decision";
  return [
    make("dt", {}, fieldName(field), canEdit && button("edit-difference", "", open, { class: "desk-edit", "aria-label": `Edit ${fieldName(field)}` })),
    make("dd", { dir: "auto" }, touched ? runs.map(drawRun) : added),
  ];
}

function drawDifferences(bar) {
  const { touched } = bar;
  const rows = bar.differences.flatMap((difference) => drawDifference(difference, bar));
  const version = touched?.page ? make("a", { href: addressOf(touched.page) }, touched.file) : touched?.file;
  return make(
    "section",
    { class: "desk-differences", lang: "en", "aria-labelledby": "desk-differences" },
    make("h2", { id: "desk-differences" }, touched ? ["What differs from ", version] : "What this draft adds to the paper"),
    rows.length ? make("dl", {}, rows) : make("p", {}, "Their texts are the same."),
  );
}

function repeatItem(repeat) {
  const { review, field, mark, anchor, sentence } = repeat;
  const here = texts.find((text) => text.dataset.field === field && text.dataset.mark === mark && reviewOf(text) === review.name);
  const open = () => (here ? editInPlace(here, sentence) : edit({ review: review.name, field, mark }, inTray, sentence));
  const place = here?.closest("[id]").id ?? anchor;
  const where = here ? fieldName(field) : `${fieldName(field)} (${review.is_draft ? "draft, " : ""}${review.label})`;
  return make(
    "li",
    {},
    make("a", { href: here ? `#${place}` : `${addressOf(review.page)}#${place}` }, where),
    make("span", { dir: "auto" }, sentence),
    button("edit-repeat", "Edit", open, { "aria-label": `Edit ${where}` }),
  );
}

function drawRepeats({ repeats }) {
  if (!repeats.length) return make("p", { "data-repeats": true }, "The removed words stand nowhere else in this paper’s reviews and replies.");
  const heading = `The removed words still stand in ${counted(repeats.length, "text")}`;
  return make("details", { "data-repeats": true, open: true }, make("summary", {}, heading), make("ul", {}, repeats.map(repeatItem)));
}
