// A result as one of the site's own cards: the markup of templates/excerpts/card.html, with the matches marked.

import { excerpt, marked, matchesIn } from "./marks.js";

const AUTHORS_ON_A_CARD = 3;
const TOPICS_ON_A_CARD = 2;
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

const joined = (parts, between) => parts.filter((nodes) => nodes.length).flatMap((nodes, n) => (n ? [between, ...nodes] : nodes));

function badge({ slug, label, symbol, reviews, is_decision: isDecision }) {
  if (!slug) return [element("span", { className: "badge score" }, label)];
  const sign = element("span", {}, symbol);
  sign.setAttribute("aria-hidden", "true");
  const made = element("span", { className: "badge" }, sign, " ", label);
  made.dataset.verdict = slug;
  if (!isDecision && reviews === 1) return [made];
  return [element("span", {}, made, " ", element("span", { className: "count" }, isDecision ? "decision" : `×${reviews}`))];
}

function panellist({ name, badge: { slug, label }, finding }, terms) {
  const says = element("b", {}, label);
  says.dataset.tone = slug;
  const found = finding ? [" ", element("p", { className: "finding" }, ...marked(finding, terms))] : [];
  return [element("li", {}, name, " ", says, ...found)];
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
  const flags = content.marks.map(({ kind, label }) => [element("span", { className: `flag ${kind}` }, label)]);
  fill(".status", joined([...content.badges.map(badge), paper.created === null ? [] : [date(paper.created)], ...flags], " "));
  if (!content.is_claim) card.querySelector("h3 > b").remove();
  fill("h3", [element("a", { href: `papers/${content.stem}.html` }, ...marked(content.headline, terms))]);
  fill(".reviewers", joined(content.panel.map((one) => panellist(one, terms)), " "));
  fill(":scope > .finding", marked(content.finding, terms));
  fill(".match", excerpt(paper.keyword.length ? [...content.body, keywords] : content.body, terms));
  const title = content.title && content.is_claim ? [element("cite", {}, ...marked(content.title, terms))] : [];
  const topics = paper.topic.slice(0, TOPICS_ON_A_CARD).map((slug) => [element("a", { href: `topics/${slug}.html` }, options.topic.get(slug).label)]);
  fill(".source", joined([title, authorLine(content.authors, terms), marked(content.label, terms), ...topics], " · "));
  return card;
}
