// Which papers answer a query, and how well. The index gives the places of words, and the rest is worked out here.

import { nearestTo } from "./nearest.js";
import { followedBy, holding } from "./places.js";
import { papersNamed, readIds, readQuery } from "./query.js";
import { END, nameKey } from "./words.js";

const MOST_TERMS_WITH_A_NAME = 8;
const LONGEST_NAME = 4;
const MOST_TERMS_BUT_IN_A_PASSAGE = 10;
const LEAST_SHARE_OF_A_PASSAGE = 0.7;
// In kilobytes before compression. The commonest words, and a start of one or two letters, draw on much of a large index.
const MOST_COST = 2000;
const IN_MID_WORD = /(?<![\p{L}\p{M}])\p{L}\p{Ll}?$/u; // but not "AI", "GPT-4" or "O(n)"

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

/** How many terms stand from the next as they do in the query. */
function neighboursAmong(terms, places) {
  return terms.slice(1).filter((term, n) => {
    const distance = term.offset - terms[n].offset;
    return followedBy(places[n], places[n + 1], Math.max(1, distance - 1), distance + 1).length;
  }).length;
}

/** The terms that are looked up. On a large site a passage's commonest words would cost most, and tell least. */
function affordable(index, terms) {
  const costs = new Map(terms.map((term) => [term, term.isQuoted ? 0 : index.cost(term.spellings.flat(2))]));
  let spent = 0;
  const kept = [...terms]
    .sort((one, other) => costs.get(one) - costs.get(other))
    .filter((term, n) => (spent += costs.get(term)) <= MOST_COST || n < MOST_TERMS_BUT_IN_A_PASSAGE);
  return terms.filter((term) => kept.includes(term));
}

/** The papers that hold the most terms, the best first. Equals stay in the catalogue's order, the newest first. */
async function holdingMost(index, asked, mayGuess) {
  const terms = affordable(index, asked.terms);
  const isPassage = asked.terms.length > MOST_TERMS_BUT_IN_A_PASSAGE;
  const [authors, answers, asTyped] = await Promise.all([
    authorsNamed(index, asked, mayGuess),
    Promise.all(terms.map((term) => holding(index, term))),
    Promise.all(terms.map((term) => holdingAsTyped(index, term))),
  ]);
  const placesIn = (paper) => answers.map((answer) => answer.get(paper) ?? []);
  const heldBy = (paper) => terms.filter((term, n) => answers[n].has(paper) || authors.get(paper)?.covers.includes(term)).length;
  const most = index.papers.reduce((found, paper) => Math.max(found, heldBy(paper)), 1);

  function judged(paper) {
    const places = placesIn(paper);
    const weights = places.map((own, n) => own.length && weightOf(index, paper, own, answers[n].size) * (asTyped[n].has(paper) ? 2 : 1));
    const neighbours = neighboursAmong(terms, places);
    return {
      paper,
      held: heldBy(paper),
      isInOrder: 2 * neighbours >= terms.length - 1,
      author: authors.get(paper)?.weight ?? 0,
      // A passage's words may all be in a headline, but only its source has them in its order.
      prominence: places.filter((own) => own[0] < paper.leadEnd).length + neighbours * Math.max(1, terms.length / 3),
      score: weights.reduce((sum, weight) => sum + weight),
    };
  }

  // A passage's source comes before a long thread that has one more of its words somewhere.
  const best = index.papers
    .filter((paper) => heldBy(paper) >= (isPassage ? LEAST_SHARE_OF_A_PASSAGE * most : most))
    .map(judged)
    .filter(({ held, isInOrder }) => held === most || isInOrder)
    .sort((one, other) => other.author - one.author || other.prominence - one.prominence || other.score - one.score);
  return {
    terms: asked.terms,
    sought: terms.length,
    held: best[0]?.held ?? 0,
    papers: best.map(({ paper }) => paper),
    inOrder: best.filter(({ isInOrder }) => isInOrder).map(({ paper }) => paper),
    isScattered: isPassage && !best[0]?.isInOrder,
    absent: terms.filter((term, n) => !answers[n].size),
    replaced: [],
    placesIn,
  };
}

/** As typed if any paper has it so. Otherwise more loosely, and at last with what is nearest to the absent terms. */
async function findWords(index, query) {
  const asked = readQuery(query);
  if (!asked.terms.length) return { terms: [], sought: 0, held: 0, papers: index.papers, inOrder: [], replaced: [], placesIn: () => [] };
  const found = await holdingMost(index, asked, false);
  const isComplete = found.held === found.sought;
  const lastMayGoOn = index.cost([asked.terms.at(-1).words.at(-1)]) <= MOST_COST;
  if (isComplete && !(lastMayGoOn && IN_MID_WORD.test(query))) return found;

  const loosely = readQuery(query, { lastMayGoOn, mayCut: !isComplete });
  const wider = await holdingMost(index, loosely, !isComplete);
  if (isComplete) return { ...wider, papers: [...new Set([...found.papers, ...wider.papers])] };
  if (wider.held === wider.sought) return wider;

  const nearest = await Promise.all(wider.absent.map(async (term) => [term, await nearestTo(index, term, wider.papers)]));
  const replaced = nearest.filter(([, other]) => other);
  if (!replaced.length) return wider;
  const replacements = new Map(replaced);
  const terms = loosely.terms.map((term) => replacements.get(term) ?? term);
  return { ...(await holdingMost(index, { ...loosely, terms }, true)), replaced };
}

/** The papers that the ids name, then those that mention them. A sentence around a link leads with its own source. */
async function findIds(index, named, { terms, rest }) {
  const [ids, sentence] = await Promise.all([holdingMost(index, { terms }, false), findWords(index, rest)]);
  const mentioning = ids.papers.filter((paper) => !named.some(({ id }) => paper.id.startsWith(id)));
  const byId = named.length ? { ...ids, held: ids.sought, papers: [...named, ...mentioning] } : ids;
  const isSentence = sentence.sought > 1 && sentence.held >= LEAST_SHARE_OF_A_PASSAGE * sentence.sought;
  // A citation repeats the title or the authors of the paper that it names.
  const isCitation = named.some((paper) => 2 * sentence.placesIn(paper).filter((own) => own[0] < paper.openingEnd).length >= sentence.sought);
  if (!isSentence || isCitation || !sentence.inOrder.length) return byId;
  return {
    ...sentence,
    terms: [...sentence.terms, ...terms],
    papers: [...new Set([...sentence.inOrder, ...byId.papers])],
    isWithoutLink: !ids.papers.includes(sentence.inOrder[0]),
    placesIn: (paper) => [...sentence.placesIn(paper), ...ids.placesIn(paper)],
  };
}

/**
 * The query's terms, how many of them were sought, and the papers that hold most of those, with the best first.
 * `placesIn` gives the places of each sought term in one paper, and `replaced` each absent term with its stand-in.
 */
export function find(index, query) {
  const named = index.isOfObjections ? [] : papersNamed(query, index.papers);
  const ids = readIds(query, named);
  return ids.terms.length ? findIds(index, named, ids) : findWords(index, query);
}
