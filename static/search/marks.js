// A text with the query's words marked. Text only ever enters the page as text.

import { END, wordsOf } from "./words.js";

const PIECE = /[\p{L}\p{N}\p{M}]+(?:['’]s\b|\+\+|#)?|[∞√∇]/gu;
const EXCERPT_LENGTH = 220;
const EXCERPT_LEAD = 60;

/** The stretches of the text that spell a term, in order. */
export function matchesIn(text, terms) {
  if (!terms.length) return [];
  const words = [...text.matchAll(PIECE)].flatMap(({ 0: piece, index }) =>
    wordsOf(piece).map((word) => ({ word, start: index, end: index + piece.length })),
  );
  const fits = (keys, word) => keys.some((key) => (word + END).startsWith(key));
  const lengthAt = (at, spelling) => {
    if (spelling.every((keys, n) => words[at + n] && fits(keys, words[at + n].word))) return spelling.length;
    const [one, next] = [words[at], words[at + 1]];
    const isCompound = next && /^[\p{Pd}'’]$/u.test(text.slice(one.end, next.start));
    return isCompound && spelling.length === 1 && fits(spelling[0], one.word + next.word) ? 2 : 0;
  };
  return words.flatMap(({ start }, at) =>
    terms.flatMap((term) => {
      const length = Math.max(...term.spellings.map((spelling) => lengthAt(at, spelling)));
      return length ? [{ term, start, end: words[at + length - 1].end }] : [];
    }),
  );
}

function nodesOf(text, matches, from, to) {
  const nodes = [];
  let done = from;
  for (const { start, end } of matches) {
    if (end <= done || start >= to) continue;
    const textContent = text.slice(Math.max(start, done), end);
    nodes.push(text.slice(done, start), Object.assign(document.createElement("mark"), { textContent }));
    done = end;
  }
  return [...nodes, text.slice(done, to)];
}

export const marked = (text, terms) => (text ? nodesOf(text, matchesIn(text, terms), 0, text.length) : []);

/** Of all these texts, the stretch with the most different terms. Nothing if none has a term. */
export function excerpt(texts, terms) {
  const stretches = texts.flatMap((text) => {
    const matches = matchesIn(text, terms);
    return matches.map(({ start }) => {
      const near = matches.filter((match) => match.start >= start && match.end <= start + EXCERPT_LENGTH - EXCERPT_LEAD);
      return { text, matches, start, variety: new Set(near.map(({ term }) => term)).size };
    });
  });
  if (!stretches.length) return [];
  const { text, matches, start } = stretches.reduce((best, stretch) => (stretch.variety > best.variety ? stretch : best));
  const from = start > EXCERPT_LEAD ? text.lastIndexOf(" ", start - EXCERPT_LEAD) + 1 : 0;
  const space = text.indexOf(" ", Math.max(start, from + EXCERPT_LENGTH));
  const to = space < 0 ? text.length : space;
  return [from ? "… " : "", ...nodesOf(text, matches, from, to), to < text.length ? "\u00a0…" : ""];
}
