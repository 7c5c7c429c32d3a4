// Which papers answer a query, and how well. The index gives the places of words, and the rest is worked out here.

import { papersNamed, readQuery } from "./query.js";
import { END, nameKey } from "./words.js";

const MOST_TERMS_WITH_A_NAME = 8;
const LONGEST_NAME = 4;
const MOST_TERMS_LOOKED_UP = 10;
// In kilobytes before compression. A start of one or two letters draws on much of a large index.
const MOST_COST_OF_A_START = 2000;
const IN_MID_WORD = /(?<![\p{L}\p{M}])\p{L}\p{Ll}?$/u; // but not "AI", "GPT-4" or "O(n)"

/** Where these words follow one another: the places of the first. */
function inARow([first, ...rest]) {
  return rest.reduce((starts, places, n) => followedBy(starts, places, n + 1, n + 1), first);
}

/** The starts that one of these places follows, after so many steps. Both are in order. */
function followedBy(starts, places, fewest, most) {
  let at = 0;
  return starts.filter((start) => {
    while (at < places.length && places[at] < start + fewest) at++;
    return places[at] <= start + most;
  });
}

/** For each paper that holds the term, the places where it starts. */
async function holding(index, term) {
  const spelled = async (words) => inARow(await Promise.all(words.map((keys) => index.places(keys))));
  const [first, ...others] = await Promise.all(term.spellings.map(spelled));
  return index.byPaper(others.length ? Int32Array.from([first, ...others].flatMap((places) => [...places])).sort() : first);
}

/** The papers that have a term's only word as it was typed, and not just a longer word or a relative. */
async function holdingAsTyped(index, { words }) {
  return index.byPaper(words.length === 1 ? await index.places([words[0] + END]) : []);
}

/**
 * Each way to read the terms as an author's name: its key, the terms that it accounts for, and how sure a sign it is.
 * It is only a guess that "Liu RL" has initials, or that "Rui Liu" is a paper's "R. Liu".
 */
function* namesIn({ terms, citesFirstAuthor }, mayGuess) {
  const isInitials = (term) => term.isInitials || (mayGuess && term.isAcronym);
  for (const [at, last] of terms.entries()) {
    const surname = last.words.at(-1);
    if (surname.length === 1) continue;
    if (last.isQuoted) yield { key: nameKey(surname, last.words[0] + END), covers: [], weight: 4 };
    if (citesFirstAuthor) yield { key: nameKey(surname, ""), covers: terms.filter((term) => term.isYear), weight: 1 };
    for (const first of terms.slice(Math.max(0, at - LONGEST_NAME + 1), at + 2).filter((term) => term !== last)) {
      const [given] = first.words;
      const [initial] = given;
      const covers = [first, last, ...terms.filter(isInitials)];
      const isBefore = terms.indexOf(first) < at;
      if (given !== initial) yield { key: nameKey(surname, given + END), covers, weight: isBefore ? 4 : 3 };
      if (isInitials(first)) yield { key: nameKey(surname, initial), covers, weight: 2 };
      else if (mayGuess && isBefore && first.isCapitalised) yield { key: nameKey(surname, initial + END), covers, weight: 1 };
    }
  }
}

/** For each paper with an author whom the query names: how surely, and by which terms. */
async function authorsNamed(index, asked, mayGuess) {
  const names = asked.terms.length <= MOST_TERMS_WITH_A_NAME ? [...namesIn(asked, mayGuess)] : [];
  const answers = await Promise.all(names.map(async ({ key }) => index.byPaper(await index.places([key]))));
  const authors = new Map();
  names.forEach(({ covers, weight }, n) => {
    for (const [paper, places] of answers[n]) {
      const known = authors.get(paper) ?? { weight: 0, covers: [] };
      const isCited = asked.citesFirstAuthor && places.includes(paper.leadEnd); // the authors follow the leading words
      authors.set(paper, { weight: known.weight + weight + Number(Boolean(isCited)), covers: [...known.covers, ...covers] });
    }
  });
  return authors;
}

/** Okapi BM25, in which a word of the headline counts ten times, and one of the title or a finding three times. */
function weightOf(index, paper, places, holders) {
  const mentions = places.reduce((sum, place) => sum + (place < paper.leadEnd ? 10 : place < paper.openingEnd ? 3 : 1), 0);
  const length = (paper.end - paper.start) / index.usualLength;
  return (Math.log(1 + index.papers.length / holders) * mentions) / (mentions + 1.2 * (0.25 + 0.75 * length));
}

/** How many terms stand among the leading words, and how many stand from the next as they do in the query. */
function prominenceOf(paper, terms, places) {
  const leading = places.filter((own) => own[0] < paper.leadEnd).length;
  const near = terms.slice(1).filter((term, n) => {
    const distance = term.offset - terms[n].offset;
    return followedBy(places[n], places[n + 1], Math.max(1, distance - 1), distance + 1).length;
  }).length;
  // A long query is a passage. Its words may all be in a headline, but only its source has them in its order.
  return leading + near * Math.max(1, terms.length / 3);
}

/** The terms that cost least to look up. In a pasted passage the commonest words would cost most, and tell least. */
function cheapest(index, terms) {
  const costs = new Map(terms.map((term) => [term, index.cost(term.spellings.flat(2)) * !term.isQuoted]));
  const kept = [...terms].sort((one, other) => costs.get(one) - costs.get(other)).slice(0, MOST_TERMS_LOOKED_UP);
  return terms.filter((term) => kept.includes(term));
}

/** The papers that hold the most terms, the best first. Equals stay in the catalogue's order, the newest first. */
async function holdingMost(index, asked, mayGuess) {
  const terms = cheapest(index, asked.terms);
  const [authors, answers, asTyped] = await Promise.all([
    authorsNamed(index, asked, mayGuess),
    Promise.all(terms.map((term) => holding(index, term))),
    Promise.all(terms.map((term) => holdingAsTyped(index, term))),
  ]);
  const placesIn = (paper) => answers.map((answer) => answer.get(paper) ?? []);
  const heldBy = (paper) => terms.filter((term, n) => answers[n].has(paper) || authors.get(paper)?.covers.includes(term)).length;
  const held = index.papers.reduce((most, paper) => Math.max(most, heldBy(paper)), 0);
  const best = index.papers
    .filter((paper) => held && heldBy(paper) === held)
    .map((paper) => {
      const places = placesIn(paper);
      const weights = places.map((own, n) => own.length && weightOf(index, paper, own, answers[n].size) * (asTyped[n].has(paper) ? 2 : 1));
      const score = weights.reduce((sum, weight) => sum + weight);
      return { paper, author: authors.get(paper)?.weight ?? 0, prominence: prominenceOf(paper, terms, places), score };
    });
  best.sort((one, other) => other.author - one.author || other.prominence - one.prominence || other.score - one.score);
  return { terms: asked.terms, sought: terms.length, held, papers: best.map(({ paper }) => paper), placesIn };
}

/**
 * The query's terms, how many of them were sought, and the papers that hold most of those, with the best first.
 * `placesIn` gives the places of each sought term in one paper.
 */
export async function find(index, query) {
  const named = papersNamed(query, index.papers);
  const asked = readQuery(query, named);
  if (!asked.terms.length) return { terms: [], sought: 0, held: 0, papers: index.papers, placesIn: () => [] };
  const found = await holdingMost(index, asked, false);
  if (named.length) {
    const mentioning = found.papers.filter((paper) => !named.some(({ id }) => paper.id.startsWith(id)));
    return { ...found, held: found.sought, papers: [...named, ...mentioning] };
  }

  const isComplete = found.held === found.sought;
  const lastMayGoOn = index.cost([asked.terms.at(-1).words.at(-1)]) <= MOST_COST_OF_A_START;
  if (isComplete && !(lastMayGoOn && IN_MID_WORD.test(query))) return found;
  const wider = await holdingMost(index, readQuery(query, named, { lastMayGoOn, mayCut: !isComplete }), !isComplete);
  return isComplete ? { ...wider, papers: [...new Set([...found.papers, ...wider.papers])] } : wider;
}
