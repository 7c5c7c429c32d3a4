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
  return lines ? [link, lines] : [link];
}

/** Those of the authors or the keywords that hold a term which the card does not show, as a list. */
function unshown(texts, card, terms) {
  const shown = matchesIn(textOf(card).text, terms).map(({ term }) => term);
  const isWanted = (text) => matchesIn(text, terms).some(({ term }) => !shown.includes(term));
  return texts.filter(isWanted).slice(0, MOST_NAMED).join(", ");
}

export async function cardFor(paper, index, { terms, placesIn }) {
  const { card: html, authors, origins } = await index.result(paper);
  const card = parsed(html).firstElementChild;
  const add = (...nodes) => {
    const match = Object.assign(document.createElement("div"), { className: "match" });
    match.append(...nodes);
    card.insertBefore(match, card.querySelector(":scope > .source"));
  };
  const addLine = (text) => add(say(document.createElement("p"), text));

  const names = unshown(authors, card, terms);
  if (names) addLine(gettext("Among its authors: %(names)s", { names }));
  const origin = bestOrigin(paper, origins, placesIn(paper));
  if (origin) add(...(await quoted(origin, terms)));
  const keywords = unshown(paper.keyword.map((value) => index.options.keyword.get(value).label), card, terms);
  if (keywords) addLine(gettext("Keywords: %(keywords)s", { keywords }));
  mark(card, terms);
  return card;
}
