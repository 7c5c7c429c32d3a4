// A result: the card that the site's lists show, with the matches marked and an excerpt added.

import { bestOrigin, excerptFrom } from "./excerpt.js";
import { mark, matchesIn, textOf } from "./marks.js";

const MOST_NAMED = 5;

function parsed(html) {
  return document.importNode(Object.assign(document.createElement("template"), { innerHTML: html }).content, true);
}

/** Whose words hold the terms, as a link, and a few lines of them. The link will do if its page cannot be read. */
async function quoted({ caption, address }, terms) {
  const link = Object.assign(document.createElement("a"), { href: address });
  link.append(parsed(caption));
  const lines = await excerptFrom(address, terms).catch(() => undefined);
  if (lines) mark(lines, terms);
  return lines ? [link, lines] : [link];
}

/** The authors and the keywords that were searched for, where the card leaves them out. */
function named(card, authors, keywords, terms) {
  const shown = matchesIn(textOf(card).text, terms).map(({ term }) => term);
  const isWanted = (text) => matchesIn(text, terms).some(({ term }) => !shown.includes(term));
  const [names, labels] = [authors, keywords].map((texts) => texts.filter(isWanted).slice(0, MOST_NAMED).join(", "));
  const lines = [names && gettext("Among its authors: %(names)s", { names }), labels && gettext("Keywords: %(keywords)s", { keywords: labels })];
  return lines.filter(Boolean).map((text) => {
    const line = say(document.createElement("p"), text);
    mark(line, terms);
    return line;
  });
}

export async function cardFor(paper, index, { terms, placesIn }) {
  const { card: html, authors, origins } = await index.result(paper);
  const card = parsed(html).firstElementChild;
  const keywords = paper.keyword.map((value) => index.options.keyword.get(value).label);
  const origin = bestOrigin(paper, origins, placesIn(paper));
  const additions = [named(card, authors, keywords, terms), origin ? await quoted(origin, terms) : []];
  mark(card, terms);
  for (const nodes of additions.filter((nodes) => nodes.length)) {
    const match = Object.assign(document.createElement("div"), { className: "match" });
    match.append(...nodes);
    card.insertBefore(match, card.querySelector(":scope > .source"));
  }
  return card;
}
