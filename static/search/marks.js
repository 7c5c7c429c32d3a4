// The query's words, marked in what a page shows. Text only ever enters the page as text.

import { fits, UNSPACED, wordsOf } from "./words.js";

export const FORMULA = ".math-box, .katex, .math, .math-error";
const UNMARKED = ".status, .scale, .match > a, b, svg"; // a card's badges and labels, which are nobody's words
const JOINS_ITS_NEIGHBOURS = "a, em, strong, code, mark, span";
// A character with its marks, some of which Unicode counts as letters in Thai, half-width kana and decomposed Korean;
// or a run of other letters.
const PIECE = new RegExp(
  `[${UNSPACED}][\\p{M}\u0e33\u0eb3\uff9e\uff9f\u1160-\u11ff]*|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}\u00ad\u200b-\u200f\u2060\ufeff])+(?:['’]s\\b|\\+\\+|#)?|[∞√∇。、，；：！？]`,
  "gu",
);

/** The stretches of the text that spell a term, in order. */
export function matchesIn(text, terms) {
  if (!terms.length) return [];
  const words = [...text.matchAll(PIECE)].flatMap(({ 0: piece, index }) =>
    wordsOf(piece).map((word) => ({ word, start: index, end: index + piece.length })),
  );
  const fitsAny = (keys, word) => keys.some((key) => fits(key, word));
  const lengthAt = (at, spelling) => {
    if (spelling.every((keys, n) => words[at + n] && fitsAny(keys, words[at + n].word))) return spelling.length;
    const [one, next] = [words[at], words[at + 1]];
    const isCompound = next && next.start === one.end + 1 && /[\p{Pd}'’]/u.test(text[one.end]);
    return isCompound && spelling.length === 1 && fitsAny(spelling[0], one.word + next.word) ? 2 : 0;
  };
  return words.flatMap(({ start }, at) =>
    terms.flatMap((term) => {
      const length = Math.max(...term.spellings.map((spelling) => lengthAt(at, spelling)));
      return length ? [{ term, start, end: words[at + length - 1].end }] : [];
    }),
  );
}

/** An element's text, and the run of it that each text node or formula gives. A formula gives the words of its TeX. */
export function textOf(root) {
  const runs = [];
  let text = "";
  const add = (node, words) => runs.push({ node, start: text.length, end: (text += words).length });
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) add(node, node.data);
    else if (node.nodeType !== Node.ELEMENT_NODE || node.matches(UNMARKED)) text += " ";
    else if (node.matches(FORMULA)) add(node, ` ${wordsOf((node.querySelector("annotation") ?? node).textContent).join(" ")} `);
    else {
      const edge = node.matches(JOINS_ITS_NEIGHBOURS) ? "" : " ";
      text += edge;
      node.childNodes.forEach(read);
      text += edge;
    }
  };
  root.childNodes.forEach(read);
  return { text, runs };
}

/** Puts each match inside a `mark`. A formula is marked whole. */
export function mark(root, terms) {
  const { text, runs } = textOf(root);
  const matches = matchesIn(text, terms);
  for (const { node, start, end } of runs) {
    const inside = matches.filter((match) => match.start < end && match.end > start);
    if (!inside.length) continue;
    if (node.nodeType === Node.ELEMENT_NODE) {
      const around = document.createElement("mark");
      node.replaceWith(around);
      around.append(node);
      continue;
    }
    const nodes = [];
    let done = start;
    for (const match of inside) {
      const [from, to] = [Math.max(match.start, done), Math.min(match.end, end)];
      if (to <= from) continue;
      nodes.push(text.slice(done, from), Object.assign(document.createElement("mark"), { textContent: text.slice(from, to) }));
      done = to;
    }
    node.replaceWith(...nodes, text.slice(done, end));
  }
}
