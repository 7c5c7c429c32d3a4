// The box that filters the keyword index.
{
  const box = document.querySelector("#filter");
  const status = document.querySelector("#filtered");
  const index = document.querySelector("#keywords");
  const found = document.querySelector("#found");
  const MOST_SHOWN = 300;
  const WORDS = new URL("words.js", document.currentScript.src);

  const loadWords = () =>
    globalThis.reviewdigestWords ??
    new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src: WORDS, onload, onerror })));

  function entriesOf(page, address) {
    return [...page.querySelectorAll(".keywords > li")].map((original) => {
      const item = document.importNode(original, true);
      const links = item.querySelectorAll("a");
      for (const link of links) link.href = new URL(link.getAttribute("href"), address);
      return { item, text: reviewdigestWords.runTogether(links[0].textContent) };
    });
  }

  /** A long index has pages for each letter, and this one only links to them. */
  async function entriesFrom(address) {
    const reply = await fetch(address);
    if (!reply.ok) throw new Error(`${address}: ${reply.status}`);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const next = page.querySelector("a[rel=next]")?.getAttribute("href");
    return [...entriesOf(page, address), ...(next ? await entriesFrom(new URL(next, address)) : [])];
  }

  async function allEntries() {
    await loadWords();
    const letters = [...index.querySelectorAll(".tiles a")];
    if (!letters.length) return entriesOf(index, location.href);
    return (await Promise.all(letters.map((link) => entriesFrom(link.href)))).flat();
  }

  let loading;

  async function filter() {
    let entries;
    try {
      entries = await (loading ??= allEntries());
    } catch {
      loading = null;
      say(status, gettext("The keywords could not be loaded. Type again to retry, or choose a letter."));
      return;
    }
    const isFiltered = box.value.trim() !== "";
    const holdsTyped = reviewdigestWords.holding(box.value);
    const matches = isFiltered ? entries.filter(({ text }) => holdsTyped(text)) : [];
    found.replaceChildren(...matches.slice(0, MOST_SHOWN).map(({ item }) => item));
    index.hidden = isFiltered;
    say(status, isFiltered ? tally(matches.length) : "");
    reviewdigest.typeset();
  }

  function tally(count) {
    if (count === 0) return gettext("No keyword matches. Try fewer letters.");
    if (count <= MOST_SHOWN) return ngettext("%(num)s keyword matches.", "%(num)s keywords match.", count);
    return ngettext("%(num)s keyword matches. These are the first %(shown)s.", "%(num)s keywords match. These are the first %(shown)s.", count, { shown: MOST_SHOWN });
  }

  // While an input method is composing, the box holds only the sound of a word.
  box.addEventListener("input", ({ isComposing }) => isComposing || filter());
  box.addEventListener("compositionend", filter);
  addEventListener("pageshow", () => box.value && filter());
}
