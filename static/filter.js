// The box that filters the keyword index.
{
  const box = document.querySelector("#filter");
  const status = document.querySelector("#filtered");
  const index = document.querySelector("#keywords");
  const found = document.querySelector("#found");
  const MOST_SHOWN = 300;
  const UNACCENTED = { ł: "l", ø: "o", ı: "i", ß: "ss", đ: "d" };

  const words = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[łøıßđ]/g, (letter) => UNACCENTED[letter])
      .split(/[\s\p{Pd}−_/]+/u).filter(Boolean);

  function entriesOf(page, address) {
    return [...page.querySelectorAll(".columns li")].map((original) => {
      const item = document.importNode(original, true);
      const link = item.querySelector("a");
      link.href = new URL(link.getAttribute("href"), address);
      return { item, text: words(link.textContent).join("") };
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
      status.textContent = "The keywords could not be loaded. Type again to retry, or choose a letter.";
      return;
    }
    const wanted = words(box.value);
    const matches = wanted.length ? entries.filter(({ text }) => wanted.every((word) => text.includes(word))) : [];
    found.replaceChildren(...matches.slice(0, MOST_SHOWN).map(({ item }) => item));
    index.hidden = wanted.length > 0;
    status.textContent = wanted.length ? tally(matches.length) : "";
    reviewdigest.typeset();
  }

  function tally(count) {
    if (count === 0) return "No keyword matches. Try fewer letters.";
    if (count === 1) return "1 keyword matches.";
    return `${count.toLocaleString("en")} keywords match.${count > MOST_SHOWN ? ` These are the first ${MOST_SHOWN}.` : ""}`;
  }

  box.addEventListener("input", filter);
  addEventListener("pageshow", () => box.value && filter());
}
