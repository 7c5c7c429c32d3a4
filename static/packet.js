// A paper in the reading list: parts of its own pages, taken as they are, so that the site needs no copy of them.
{
  const OBJECTIONS = "#major-comments, #weaknesses";
  const WITH_OBJECTIONS = `#falsifier, ${OBJECTIONS}, #questions`;
  const WITHOUT_OBJECTIONS = `${WITH_OBJECTIONS}, #summary, #strengths, [id^="section-"]`;
  const ANSWERS = "#replies, #discussion";
  const ONLY_ON_ITS_PAGE = "main button, .report-a-problem, .permalink, .Z3988, .number:empty, .to-point, [data-answer]";

  const all = (page, selector) => [...page.querySelectorAll(selector)];

  /** The page, or null if the site no longer has it. Throws if that could not be learned. */
  async function pageAt(address) {
    const reply = await fetch(address, { cache: "no-cache" });
    if (reply.status === 404 || reply.status === 410) return null;
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (!reply.ok || !page.querySelector(".paper, .panel, article.withdrawn")) throw new Error(`${address}: ${reply.status}`);
    for (const link of all(page, "main a[href]")) link.href = new URL(link.getAttribute("href"), address);
    for (const unwanted of all(page, ONLY_ON_ITS_PAGE)) unwanted.remove();
    return page;
  }

  /** What a review objects to, and what was said in answer. One with no objections by that name gives what it has. */
  function partsOf(page) {
    const parts = all(page, `${page.querySelector(OBJECTIONS) ? WITH_OBJECTIONS : WITHOUT_OBJECTIONS}, ${ANSWERS}`);
    return parts.length ? parts : all(page, "main .fold, main .report > section:not(#related, #cite, #history)");
  }

  /** A column has only a review's first objections, and none of the replies. */
  async function reviewOf(column) {
    const link = column.querySelector("a[href]");
    const page = await pageAt(link.href);
    const review = Object.assign(document.createElement("section"), { className: "packet-review" });
    review.append(...all(page, ".opening .verdict, .opening [data-corrected]:not(.verdict *)"), ...partsOf(page));
    for (const flags of all(review, ".verdict > .flags")) flags.remove(); // they lead to what the packet has anyway
    lowerHeadings(review, 1);
    review.prepend(Object.assign(document.createElement("h2"), { textContent: link.textContent }));
    return review;
  }

  function lowerHeadings(part, by) {
    for (const heading of all(part, "h1, h2, h3, h4, h5, h6")) {
      heading.setAttribute("aria-level", Number(heading.getAttribute("aria-level") ?? heading.tagName[1]) + by);
    }
  }

  /** Fills a blank entry. The page's opening stands for its card, so whatever is added there is here too. */
  async function fill(entry, page, address) {
    const columns = all(page, "[data-review]");
    const parts = columns.length ? [...(await Promise.all(columns.map(reviewOf))), ...all(page, ANSWERS)] : partsOf(page);
    entry.classList.toggle("panel", columns.length > 0);
    const packet = entry.querySelector(".packet");
    packet.append(...parts, ...all(page, ".credit"));
    if (!packet.children.length) packet.parentElement.remove();
    for (const fold of all(packet, "details")) fold.open = true;
    entry.prepend(page.querySelector(".opening"));

    // Several papers share this page, so no id would be unique, and their headings now stand under the list's.
    for (const named of all(entry, "[id]")) {
      named.dataset.part = named.id;
      named.removeAttribute("id");
    }
    lowerHeadings(entry, 2);
    const headline = entry.querySelector("h1");
    for (const inner of all(headline, "a")) inner.replaceWith(...inner.childNodes);
    const link = Object.assign(document.createElement("a"), { href: address });
    link.append(...headline.childNodes);
    const heading = Object.assign(document.createElement("h3"), { className: "headline", dir: headline.dir || "auto" });
    heading.append(link);
    headline.replaceWith(heading);
  }

  reviewdigest.packet = { pageAt, fill };
}
