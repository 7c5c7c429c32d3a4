// Which papers answer a query, and how well. Each key is looked up alone, and the answers are combined here.

import { papersNamed, readQuery } from "./query.js";
import { END, nameKey } from "./words.js";

const MOST_TERMS_WITH_A_NAME = 8;
const LONGEST_NAME = 4;
const NEAR = [1, 2];
// A start of one or two letters draws on much of every shard, so only a small index is asked for it.
const MOST_SHARDS_FOR_A_START_OF = { 1: 2, 2: 16 };
const IN_MID_WORD = /(?<!\p{L})\p{L}\p{Ll}?$/u; // but not "AI", "GPT-4" or "O(n)"

/** Papers with any of these hits. */
function either(answers) {
  if (answers.length === 1) return answers[0];
  const merged = new Map();
  for (const [paper, hit] of answers.flatMap((answer) => [...answer])) {
    const { score = 0, places = [] } = merged.get(paper) ?? {};
    merged.set(paper, { score: score + hit.score, places: [...places, ...hit.places] });
  }
  return merged;
}

/** Papers in which these hits follow one another. */
function inARow([first, ...rest]) {
  if (!rest.length) return first;
  const found = new Map();
  for (const [paper, hit] of first) {
    const starts = hit.places.filter((start) => rest.every((answer, n) => answer.get(paper)?.places.includes(start + n + 1)));
    if (starts.length) found.set(paper, { score: rest.reduce((sum, answer) => sum + answer.get(paper).score, hit.score), places: starts });
  }
  return found;
}

async function holding(index, term) {
  const word = async (keys) => either(await Promise.all(keys.map((key) => index.hits(key))));
  const spelling = async (words) => inARow(await Promise.all(words.map(word)));
  return either(await Promise.all(term.spellings.map(spelling)));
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
    if (citesFirstAuthor) yield { key: nameKey(surname, ""), covers: [], weight: 1 };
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
  const answers = await Promise.all(names.map(({ key }) => index.hits(key)));
  const authors = new Map();
  names.forEach(({ covers, weight }, n) => {
    for (const [paper, { places }] of answers[n]) {
      const known = authors.get(paper) ?? { weight: 0, covers: [] };
      const isCited = asked.citesFirstAuthor && places.includes(paper.lead); // the authors follow the leading words
      authors.set(paper, { weight: known.weight + weight + Number(Boolean(isCited)), covers: [...known.covers, ...covers] });
    }
  });
  return authors;
}

function rated(paper, terms, hits, author) {
  const places = hits.map((hit) => hit?.places ?? []);
  const leading = places.filter((own) => own.some((place) => place < paper.lead));
  const near = places.filter((own, n) => own.some((place) => NEAR.some((step) => places[n + 1]?.includes(place + step))));
  return {
    paper,
    held: terms.filter((term, n) => hits[n] || author?.covers.includes(term)).length,
    author: author?.weight ?? 0,
    prominence: leading.length + near.length,
    score: hits.reduce((sum, hit) => sum + (hit?.score ?? 0), 0),
  };
}

/** The papers that hold the most terms, the best first. Equals stay in the catalogue's order, the newest first. */
async function holdingMost(index, asked, mayGuess) {
  const { terms } = asked;
  const [authors, ...answers] = await Promise.all([authorsNamed(index, asked, mayGuess), ...terms.map((term) => holding(index, term))]);
  const all = index.papers
    .filter((paper) => answers.some((answer) => answer.has(paper)))
    .map((paper) => rated(paper, terms, answers.map((answer) => answer.get(paper)), authors.get(paper)));
  const held = all.reduce((most, result) => Math.max(most, result.held), 0);
  const best = all.filter((result) => result.held === held);
  best.sort((one, other) => other.author - one.author || other.prominence - one.prominence || other.score - one.score);
  return { terms, held, papers: best.map(({ paper }) => paper) };
}

/** The query's terms, the papers found with the best first, and how many of the terms each of them holds. */
export async function find(index, query) {
  const named = papersNamed(query, index.papers);
  const asked = readQuery(query, named, false);
  const { terms } = asked;
  if (!terms.length) return { terms, held: 0, papers: index.papers };
  const found = await holdingMost(index, asked, false);
  if (named.length) {
    const mentioning = found.papers.filter((paper) => !named.some(({ id }) => paper.id.startsWith(id)));
    return { terms, held: terms.length, papers: [...named, ...mentioning] };
  }

  const isComplete = found.held === terms.length;
  const mayGoOn = index.shards.length <= MOST_SHARDS_FOR_A_START_OF[terms.at(-1).words.at(-1).length];
  if (isComplete && !(mayGoOn && IN_MID_WORD.test(query))) return found;
  const wider = await holdingMost(index, readQuery(query, named, mayGoOn), !isComplete);
  return isComplete ? { ...wider, papers: [...new Set([...found.papers, ...wider.papers])] } : wider;
}
