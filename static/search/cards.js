// A result as one of the site's own cards. Text only ever enters the page as text.

const BETWEEN_PARTS = "¦";
const EXCERPT_WORDS = 32;
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** The indexed text, cut into its parts. Pagefind numbers the words of the whole. */
function partsOf(content, places) {
  const matched = new Set(places);
  const parts = [[]];
  content.split(/\s+/).forEach((text, place) => {
    if (text === BETWEEN_PARTS) parts.push([]);
    else parts.at(-1).push({ text, matched: matched.has(place) });
  });
  const [id, claim, keywords, finding, title, authors, body] = parts;
  return { id, claim, finding, title, authors, keywords, body };
}

const hasMatch = (words) => words.some((word) => word.matched);

function marked(words) {
  return words.flatMap(({ text, matched }, number) => {
    const space = number ? " " : "";
    if (!matched) return [space + text];
    const [, before, word, after] = text.match(/^([(["“]*)(.*?)([)\].,;:"”]*)$/su);
    return [space + before, Object.assign(document.createElement("mark"), { textContent: word }), after];
  });
}

/** The stretch of words with the most different matches. */
function excerpt(words) {
  const from = (place) => Math.max(0, place - 10);
  const variety = (place) =>
    new Set(words.slice(from(place), from(place) + EXCERPT_WORDS).filter((word) => word.matched).map((word) => word.text)).size;
  const places = words.flatMap((word, place) => (word.matched ? [place] : []));
  const start = from(places.reduce((best, place) => (variety(place) > variety(best) ? place : best)));
  const end = start + EXCERPT_WORDS;
  return [start ? "… " : "", ...marked(words.slice(start, end)), end < words.length ? "\u00a0…" : ""];
}

function authorLine(words) {
  const third = words.filter((word) => word.text.endsWith(","))[2];
  if (!third) return marked(words);
  const cut = words.indexOf(third);
  if (hasMatch(words.slice(cut + 1))) return excerpt(words);
  return [...marked([...words.slice(0, cut), { ...third, text: third.text.slice(0, -1) }]), " et al."];
}

export async function cardFor(paper, hit, verdict) {
  const parts = partsOf((await hit.load()).content, hit.places);
  const card = document.querySelector("#card").content.firstElementChild.cloneNode(true);
  const fill = (selector, nodes) => (nodes.length ? card.querySelector(selector).append(...nodes) : card.querySelector(selector).remove());

  card.dataset.paper = paper.id;
  card.querySelector(".badge").dataset.verdict = verdict.value;
  fill(".badge span", [verdict.symbol]);
  fill(".badge", [verdict.label]);
  const created = paper.created === null ? null : new Date(paper.created * 1000);
  card.querySelector("time").dateTime = created?.toISOString().slice(0, 10);
  fill("time", created ? [DATE.format(created)] : []);
  card.querySelector("h3 a").href = `papers/${paper.id.replace("/", "-")}.html`;
  fill("h3 a", marked(parts.claim));
  fill(".finding", marked(parts.finding));
  const elsewhere = hasMatch(parts.keywords) ? ["Keywords: ", ...marked(parts.keywords)] : [];
  fill(".match", hasMatch(parts.body) ? excerpt(parts.body) : elsewhere);
  const source = [marked(parts.title), authorLine(parts.authors), ["arXiv:", ...marked(parts.id)]];
  fill(".source", source.filter((nodes) => nodes.length).flatMap((nodes, number) => (number ? [" · ", ...nodes] : nodes)));
  return card;
}
