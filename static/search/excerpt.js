// The few lines of a review or a reply that hold the query's words. They are cut from its published page.

import { FORMULA, matchesIn, textOf } from "./marks.js";
import { isUnspaced, UNSPACED } from "./words.js";

const WORDS_TOGETHER = 40;
const LENGTH = 220;
const LEAD = 60;
const TEXTS = ".prose, .subject, .comments h3, cite, .marker";
const KEPT = "em, strong, code, del, s, sub, sup, span, bdi"; // they bear on the meaning, and fit in a line
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/g;
const CUTS = new RegExp(`\\s|(?![\\p{M}\\p{Lm}])[${UNSPACED}]`, "gu");

/** Of matches in order, the shortest stretch with the most different terms: its start, and how many those are. */
function densest(matches, reach) {
  let best = { variety: 0 };
  matches.forEach(({ start }, first) => {
    const terms = new Set();
    for (let n = first; n < matches.length && matches[n].start <= start + reach; n++) {
      const [variety, length] = [terms.add(matches[n].term).size, matches[n].start - start];
      if (variety > best.variety || (variety === best.variety && length < best.length)) best = { start, variety, length };
    }
  });
  return best;
}

/** The part of a paper that has most of the terms together. Terms that its card already shows count less. */
export function bestOrigin(paper, origins, places) {
  const matches = places.flatMap((own, term) => Array.from(own, (start) => ({ term, start }))).sort((one, other) => one.start - other.start);
  const isUnshown = ({ term }) => places[term][0] >= paper.openingEnd;
  let best = { worth: 0 };
  origins.forEach((origin, n) => {
    const [from, to] = [paper.start + origin.start, paper.start + (origins[n + 1]?.start ?? Infinity)];
    const inside = matches.filter(({ start }) => start >= from && start < to);
    const { variety } = densest(inside, WORDS_TOGETHER);
    const worth = variety + densest(inside.filter(isUnshown), WORDS_TOGETHER).variety + new Set(inside.map(({ term }) => term)).size;
    if (worth > best.worth) best = { origin, variety, worth };
  });
  const addsNothing = !matches.some(isUnshown) && best.variety < places.length / 2;
  return addsNothing ? undefined : best.origin;
}

/** Paragraphs, lists and tables become one line. */
function inline(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return [node.nodeType === Node.TEXT_NODE ? node.data : ""];
  if (node.matches(FORMULA)) return [document.importNode(node, true)];
  const children = [...node.childNodes].flatMap(inline);
  if (node.matches("a")) return children;
  if (!node.matches(`${KEPT}, blockquote`)) return [" ", ...children, node.matches("td, th") ? " |" : " "];
  const kept = node.matches("blockquote") ? document.createElement("q") : document.importNode(node);
  kept.removeAttribute("id");
  kept.append(...children);
  return [kept];
}

async function textsAt(address) {
  const { hash } = new URL(address, location);
  const reply = await fetch(address);
  if (!reply.ok) throw new Error(`${reply.status} for ${address}`);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (!hash) return [...page.querySelectorAll("main h1, main .standfirst")];
  const part = page.getElementById(decodeURIComponent(hash.slice(1)));
  if (part?.matches(".point")) return [part];
  // A reply under a comment, or under another reply, is somebody else's.
  return [...(part?.querySelectorAll(TEXTS) ?? [])].filter((text) => text.closest("[data-reply]") === part.closest("[data-reply]"));
}

/** Shortens `line` to the stretch around its best matches, and tells whether it has any. No word or formula is cut. */
function cut(line, terms) {
  const { text, runs } = textOf(line);
  const matches = matchesIn(text, terms);
  if (!matches.length) return false;
  const width = isUnspaced(text.slice(matches[0].start, matches[0].end + 1)) ? 2 : 1;
  const { start } = densest(matches, (LENGTH - LEAD) / width);
  const cuts = Array.from(text.matchAll(CUTS), ({ index }) => index);
  const from = cuts.findLast((at) => at <= start - LEAD / width) ?? 0;
  const to = cuts.find((at) => at >= start + (LENGTH - LEAD) / width) ?? text.length;
  const [first, last] = [runs.find((run) => run.end > from), runs.findLast((run) => run.start < to)];

  // What lies outside is removed, since a copy of the inside would lose an element that is around all of it.
  const [before, after] = [new Range(), new Range()];
  before.selectNodeContents(line);
  after.selectNodeContents(line);
  if (first.node.nodeType === Node.TEXT_NODE) before.setEnd(first.node, Math.max(0, from - first.start));
  else before.setEndBefore(first.node);
  if (last.node.nodeType === Node.TEXT_NODE) after.setStart(last.node, Math.min(to, last.end) - last.start);
  else after.setStartAfter(last.node);
  after.deleteContents();
  before.deleteContents();
  if (text.slice(0, from).trim()) line.prepend("… ");
  if (text.slice(to).trim()) line.append("\u00a0…");
  return true;
}

/** A paragraph from the part of a page at this address. */
export async function excerptFrom(address, terms) {
  const line = document.createElement("p");
  line.append(...(await textsAt(address)).flatMap(inline));
  if (!cut(line, terms)) return undefined;
  // It may start with a Latin word, so `dir="auto"` will not do.
  const letters = (pattern) => textOf(line).text.match(pattern)?.length ?? 0;
  line.dir = 3 * letters(RIGHT_TO_LEFT) > letters(/\p{L}/gu) ? "rtl" : "ltr";
  return line;
}
