// The reading list. packet.js makes each entry from the paper's own pages.
{
  const ARXIV_ID = /^(?:arxiv:)?(\d{4}\.\d{4,5})(?:v\d+)?$/i;
  const ID_START = /^(?:\d{4}\.\d{4}|(?:arxiv|doi|openreview|local):|[a-z.-]+\/\d{7})/i;
  const CLOSING_PUNCTUATION = /[\p{P}>]$/u;
  const { root, saved, packet } = reviewdigest;
  const part = (id) => document.getElementById(id);
  const blank = (id) => part(id).content.firstElementChild.cloneNode(true);

  let stems;

  async function addressOf(id) {
    if (ARXIV_ID.test(id)) return new URL(`papers/${id.replace(ARXIV_ID, "$1")}.html`, root);
    stems ??= fetch(new URL("data/addresses.json", root), { cache: "no-cache" }).then((reply) => {
      if (!reply.ok) throw new Error(`The addresses: ${reply.status}`);
      return reply.json();
    });
    const known = await stems;
    return Object.hasOwn(known, id) ? new URL(`papers/${known[id]}.html`, root) : null;
  }

  /** An address that ends a sentence takes its punctuation along, but a DOI can end in some of its own. */
  async function withoutPunctuation(written) {
    for (let id = written; CLOSING_PUNCTUATION.test(id); ) {
      if (await addressOf(id).catch(() => null)) return id;
      id = id.slice(0, -1);
      if (ARXIV_ID.test(id) || (await addressOf(id).catch(() => null))) return id;
    }
    return written;
  }

  /** The ids in the address, or null on the reader's own list. */
  async function sharedIds() {
    const ids = [];
    const listed = new URLSearchParams(location.search).get("ids") ?? "";
    for (const piece of listed.split(",").map((text) => text.trim()).filter(Boolean)) {
      if (ids.at(-1)?.startsWith("doi:") && !ID_START.test(piece)) ids.push(`${ids.pop()},${piece}`); // a DOI can hold commas
      else ids.push(piece);
    }
    if (!ids.length) return null;
    ids.push(await withoutPunctuation(ids.pop()));
    return [...new Set(ids.map((id) => id.replace(ARXIV_ID, "$1")))];
  }

  let shared = null;
  let shown = [];
  let order = []; // the ids on the page, with those that can be put back
  const entries = new Map();
  const removed = new Map(); // by id, the notice that offers to put it back
  const listedIds = () => shared ?? saved.read();

  function noticeOf(id, kind, address) {
    const notice = blank(kind);
    notice.querySelector("bdi").textContent = id;
    if (address) notice.querySelector("a").href = address;
    return notice;
  }

  async function entryFor(id) {
    try {
      const address = await addressOf(id);
      const page = address && (await packet.pageAt(address));
      if (!page) return { element: noticeOf(id, "gone") };
      if (page.querySelector("article.withdrawn")) return { element: noticeOf(id, "withdrawn", address) };
      const element = blank("entry");
      element.dataset.paper = id;
      await packet.fill(element, page, address);
      return { element, bibtex: page.querySelector("#paper-bibtex pre")?.textContent };
    } catch {
      return { failed: true, element: noticeOf(id, "failed") };
    }
  }

  /** It moves no entry that is already in its place, so that the reader keeps theirs. */
  function arrange(elements) {
    const list = part("entries");
    for (const element of [...list.children]) if (!elements.includes(element)) element.remove();
    elements.forEach((element, place) => list.children[place] === element || list.insertBefore(element, list.children[place] ?? null));
  }

  async function show() {
    const ids = listedIds();
    part("shared").hidden = part("keep").hidden = !shared;
    part("own").hidden = Boolean(shared);
    part("loading").hidden = shown.length > 0 || !ids.length;
    for (const id of ids) if (!entries.has(id)) entries.set(id, entryFor(id));
    const loaded = await Promise.all(ids.map(async (id) => ({ id, ...(await entries.get(id)) })));
    if (String(ids) !== String(listedIds())) return; // the list changed meanwhile, and a later call shows it
    shown = loaded;
    for (const id of ids) removed.delete(id);
    const before = order;
    order = [...ids];
    before.forEach((id, place) => removed.has(id) && order.splice(place, 0, id));
    arrange(order.map((id) => removed.get(id) ?? shown.find((entry) => entry.id === id).element));
    say(part("tally"), ngettext("%(num)s paper", "%(num)s papers", ids.length));
    part("loading").hidden = true;
    part("tools").hidden = !ids.length;
    part("nothing").hidden = ids.length > 0;
    part("download").hidden = !shown.some(({ bibtex }) => bibtex);
    part("address").value = shareAddress();
    await reviewdigest.typeset();
    reviewdigest.loadFoldedFonts();
  }

  function shareAddress() {
    const ids = listedIds().map((id) => encodeURIComponent(id).replaceAll("%3A", ":").replaceAll("%2F", "/"));
    return new URL(`saved.html?ids=${ids}`, root).href;
  }

  const report = (text) => say(part("said"), text);

  function change(ids) {
    if (shared) {
      shared = ids;
      history.replaceState(null, "", shareAddress());
    } else saved.write(ids);
    return show();
  }

  const actions = {
    async share() {
      part("address").hidden = false;
      part("address").select();
      try {
        await navigator.clipboard.writeText(shareAddress());
        report(gettext("The address is copied. Whoever opens it sees this list."));
      } catch {
        report(gettext("Copy this address. Whoever opens it sees this list."));
      }
    },
    download() {
      const found = shown.filter(({ bibtex }) => bibtex).map(({ bibtex }) => `${bibtex.trim()}\n`);
      const href = URL.createObjectURL(new Blob([found.join("\n")], { type: "application/x-bibtex" }));
      Object.assign(document.createElement("a"), { href, download: "reading-list.bib" }).click();
      const lacking = shown.length - found.length;
      report(lacking ? ngettext("The file lacks %(num)s paper.", "The file lacks %(num)s papers.", lacking) : "");
    },
    print: () => print(),
    keep() {
      const isKept = saved.write([...saved.read(), ...shared]);
      report(isKept ? gettext("They are now in your own list.") : gettext("This browser blocks saving."));
    },
    remove(button) {
      const entry = button.closest(".saved-paper");
      const { id } = shown.find(({ element }) => element === entry);
      const notice = noticeOf(entry.querySelector(".headline a")?.textContent ?? id, "removed");
      // It takes the entry's room, so that no other Remove slides under a finger that taps twice.
      notice.style.minHeight = `${entry.offsetHeight}px`;
      removed.set(id, notice);
      entry.replaceWith(notice);
      notice.querySelector("button").focus({ preventScroll: true });
      report(gettext("%(paper)s is removed.", { paper: id }));
      change(listedIds().filter((other) => other !== id));
    },
    undo(button) {
      const [id] = [...removed].find(([, notice]) => notice.contains(button));
      const ids = listedIds();
      const next = order.slice(order.indexOf(id) + 1).find((other) => ids.includes(other));
      const place = next ? ids.indexOf(next) : ids.length;
      report(gettext("%(paper)s is back in the list.", { paper: id }));
      change([...ids.slice(0, place), id, ...ids.slice(place)]).then(() => {
        shown.find((entry) => entry.id === id)?.element.querySelector("a, button").focus({ preventScroll: true });
      });
    },
    retry() {
      stems = null;
      for (const { id, failed } of shown) if (failed) entries.delete(id);
      show();
    },
  };

  async function start() {
    part("loading").hidden = false;
    shared = await sharedIds();
    document.querySelector(".saved").addEventListener("click", ({ target, detail: clicks }) => {
      const button = target.closest("button[data-action]");
      if (button && clicks < 2) actions[button.dataset.action](button);
    });
    addEventListener("storage", show);
    addEventListener("pageshow", ({ persisted }) => persisted && show());
    await show();
    reviewdigest.restorePlace?.();
  }

  if (location.protocol === "file:") part("from-disk").hidden = false;
  else start();
}
