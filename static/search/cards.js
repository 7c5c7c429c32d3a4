// A result as one of the site's own cards: the markup of templates/excerpts/card.html, with the matches marked.

import { excerpt, marked, matchesIn } from "./marks.js";

const AUTHORS_ON_A_CARD = 3;
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

const joined = (parts, between) => parts.filter((nodes) => nodes.length).flatMap((nodes, n) => (n ? [between, ...nodes] : nodes));

function badge({ value, label, symbol }) {
  const sign = element("span", {}, symbol);
  sign.setAttribute("aria-hidden", "true");
  const made = element("span", { className: "badge" }, ...(symbol ? [sign, " "] : []), label);
  if (value) made.dataset.verdict = value;
  return made;
}

function date(seconds) {
  const moment = new Date(seconds * 1000);
  return element("time", { dateTime: moment.toISOString().slice(0, 10) }, DATE.format(moment));
}

/** The first authors, and any later one who was searched for. */
function authorLine(authors, terms) {
  const later = authors.slice(AUTHORS_ON_A_CARD);
  const wanted = later.filter((name) => matchesIn(name, terms).length).slice(0, AUTHORS_ON_A_CARD);
  const line = authors.slice(0, AUTHORS_ON_A_CARD).join(", ") + (later.length ? " et al." : "");
  return marked(wanted.length ? `${line}, with ${wanted.join(", ")}` : line, terms);
}

export function cardFor(paper, content, options, terms) {
  const card = document.querySelector("#card").content.firstElementChild.cloneNode(true);
  const fill = (selector, nodes) => (nodes.length ? card.querySelector(selector).append(...nodes) : card.querySelector(selector).remove());
  const keywords = `Keywords: ${paper.keyword.map((value) => options.keyword.get(value).label).join(", ")}`;

  card.dataset.paper = paper.id;
  const marks = content.marks.map((mark) => element("span", { className: "flag" }, mark));
  const status = [...content.badges.map(badge), ...(paper.created === null ? [] : [date(paper.created)]), ...marks];
  fill(".status", joined(status.map((node) => [node]), " "));
  if (!content.isClaim) card.querySelector("h3 .role").remove();
  fill("h3", [element("a", { href: `papers/${encodeURIComponent(content.stem)}.html` }, ...marked(content.headline, terms))]);
  fill(".finding", marked(content.finding, terms));
  fill(".match", excerpt(paper.keyword.length ? [...content.body, keywords] : content.body, terms));
  const title = content.title && content.isClaim ? [element("cite", {}, ...marked(content.title, terms))] : [];
  fill(".source", joined([title, authorLine(content.authors, terms), marked(content.label, terms)], " · "));
  return card;
}
