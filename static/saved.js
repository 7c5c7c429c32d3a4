// The reading list. Each entry is made from the paper's own page, so that the site needs no copy of it.
{
  const ARXIV_ID = /^(?:arxiv:)?(\d{4}\.\d{4,5})(?:v\d+)?$/i;
  const ID_START = /^(?:\d{4}\.\d{4}|(?:arxiv|doi|openreview|local):|[a-z.-]+\/\d{7})/i;
  const IN_PACKET = ".opening .note, #falsifier, #major-comments, #weaknesses, .reviews, .credit";
  const { root, saved } = reviewdigest;
  const part = (id) => document.getElementById(id);
  const blank = (id) => part(id).content.firstElementChild.cloneNode(true);

  /** The ids in the address, or null on the reader's own list. */
  function sharedIds() {
    const listed = new URLSearchParams(location.search).get("ids");
    if (!listed) return null;
    const ids = [];
    for (const piece of listed.split(",").map((text) => text.trim()).filter(Boolean)) {
      if (ids.at(-1)?.startsWith("doi:") && !ID_START.test(piece)) ids.push(`${ids.pop()},${piece}`); // a DOI can hold commas
      else ids.push(piece.replace(ARXIV_ID, "$1"));
    }
    return [...new Set(ids)];
  }

  let shared = sharedIds();
  let stems;
  let shown = [];
  const entries = new Map();
  const listedIds = () => shared ?? saved.read();

  async function addressOf(id) {
    if (ARXIV_ID.test(id)) return new URL(`papers/${id}.html`, root);
    stems ??= fetch(new URL("data/addresses.json", root), { cache: "no-cache" }).then((reply) => {
      if (!reply.ok) throw new Error(`The addresses: ${reply.status}`);
      return reply.json();
    });
    const known = await stems;
    return Object.hasOwn(known, id) ? new URL(`papers/${known[id]}.html`, root) : null;
  }

  /** The paper's page, or null if the site no longer has it. Throws if that could not be learned. */
  async function pageAt(address) {
    const reply = await fetch(address, { cache: "no-cache" });
    if (reply.status === 404 || reply.status === 410) return null;
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (page.querySelector(".withdrawn")) return null;
    if (!reply.ok || !page.querySelector(".paper, .panel")) throw new Error(`${address}: ${reply.status}`);
    for (const link of page.querySelectorAll("main a[href]")) link.href = new URL(link.getAttribute("href"), address);
    return page;
  }

  /** A review that has no comments or weaknesses by those names gives the sections that it has. */
  function packetParts(page) {
    const hasObjections = page.querySelector("#major-comments, #weaknesses, .reviews");
    return [...page.querySelectorAll(hasObjections ? IN_PACKET : `${IN_PACKET}, [id^="section-"]`)];
  }

  function cardFrom(id, page, address) {
    const card = blank("entry");
    const fill = (slot, nodes) => (nodes.length ? card.querySelector(slot).append(...nodes) : card.querySelector(slot).remove());
    const inside = (selector) => [...(page.querySelector(selector)?.childNodes ?? [])];
    const unwrap = (selector) => page.querySelectorAll(selector).forEach((outer) => outer.replaceWith(...outer.childNodes));

    for (const unwanted of page.querySelectorAll("main button, .report-a-problem, .Z3988")) unwanted.remove();
    unwrap("h1 a, .opening .status a");
    card.dataset.paper = id;
    card.querySelector("h3 a").href = address;
    if (!page.querySelector(".claims")) card.querySelector("h3 > b").remove();
    fill(".status", inside(".opening .status"));
    fill("h3 a", inside("h1"));
    fill(".finding", [...page.querySelectorAll("#finding .prose")]);
    fill(".roles", inside(".panel .roles"));
    fill(".source", inside(".opening .source"));
    fill(".byline", inside(".opening .byline"));
    fill(".flags", [...page.querySelectorAll(".opening .flags > *")]);
    fill(".packet", packetParts(page));
    // Several papers share this page, so no id would be unique, and their headings now stand under the card's.
    for (const named of card.querySelectorAll("[id]")) named.removeAttribute("id");
    for (const heading of card.querySelectorAll(".packet :is(h2, h3, h4, h5)")) {
      heading.setAttribute("aria-level", Number(heading.tagName[1]) + 2);
    }
    return card;
  }

  function noticeOf(id, kind) {
    const notice = blank(kind);
    notice.querySelector("b").textContent = id;
    return notice;
  }

  async function entryFor(id) {
    try {
      const address = await addressOf(id);
      const page = address && (await pageAt(address));
      if (!page) return { element: noticeOf(id, "gone") };
      const bibtex = page.querySelector("#paper-bibtex pre")?.textContent;
      return { bibtex, element: cardFrom(id, page, address) };
    } catch {
      return { failed: true, element: noticeOf(id, "failed") };
    }
  }

  async function show() {
    const ids = listedIds();
    for (const id of ids) if (!entries.has(id)) entries.set(id, entryFor(id));
    const loaded = await Promise.all(ids.map(async (id) => ({ id, ...(await entries.get(id)) })));
    if (String(ids) !== String(listedIds())) return; // the list changed meanwhile, and a later call shows it
    shown = loaded;
    part("entries").replaceChildren(...shown.map(({ element }) => element));
    part("tally").textContent = `${ids.length} ${ids.length === 1 ? "paper" : "papers"}`;
    part("tools").hidden = !ids.length;
    part("nothing").hidden = ids.length > 0;
    part("shared").hidden = part("keep").hidden = !shared;
    part("own").hidden = Boolean(shared);
    part("download").hidden = !shown.some(({ bibtex }) => bibtex);
    part("address").value = shareAddress();
    await reviewdigest.typeset();
    reviewdigest.loadFoldedFonts();
  }

  function shareAddress() {
    const ids = listedIds().map((id) => encodeURIComponent(id).replaceAll("%3A", ":").replaceAll("%2F", "/"));
    return new URL(`saved.html?ids=${ids}`, root).href;
  }

  const say = (text) => (part("said").textContent = text);

  const actions = {
    async share() {
      part("address").hidden = false;
      part("address").select();
      try {
        await navigator.clipboard.writeText(shareAddress());
        say("The address is copied. Whoever opens it sees this list.");
      } catch {
        say("Copy this address. Whoever opens it sees this list.");
      }
    },
    download() {
      const found = shown.filter(({ bibtex }) => bibtex).map(({ bibtex }) => `${bibtex.trim()}\n`);
      const href = URL.createObjectURL(new Blob([found.join("\n")], { type: "application/x-bibtex" }));
      Object.assign(document.createElement("a"), { href, download: "reading-list.bib" }).click();
      say(found.length < shown.length ? `The file holds ${found.length} of the ${shown.length} papers.` : "");
    },
    print: () => print(),
    keep: () => say(saved.write([...saved.read(), ...shared]) ? "They are now in your own list." : "This browser blocks saving."),
    remove(button) {
      const { id } = shown.find(({ element }) => element.contains(button));
      const rest = listedIds().filter((other) => other !== id);
      if (shared) {
        shared = rest;
        history.replaceState(null, "", shareAddress());
      } else saved.write(rest);
      say(`${id} is removed.`);
      part("tally").focus();
      show();
    },
    retry() {
      stems = null;
      for (const { id, failed } of shown) if (failed) entries.delete(id);
      show();
    },
  };

  if (location.protocol === "file:") {
    part("from-disk").hidden = false;
  } else {
    document.querySelector(".saved").addEventListener("click", ({ target }) => actions[target.dataset.action]?.(target));
    addEventListener("storage", show);
    addEventListener("pageshow", show);
  }
}
