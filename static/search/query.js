// What a query asks for: papers by their ids, or terms.
//
// A term can be spelled in several ways. A spelling is a row of neighbouring words, and each of those a list of keys.

import { END, looseKeys, wholeKeys, wordsOf } from "./words.js";

const SHORTEST_START = 3;
const MOST_TERMS = 16;
const MOST_WORDS_IN_A_TERM = 24;
const FILLERS = new Set("a an and are as at by for from in is it of on or that the to with".split(" "));
const POWERS = new Map([["squared", "2"], ["cubed", "3"]]);
const ARXIV_ID = /(?<!\d)\d\d(?:0[1-9]|1[0-2])\.\d{4,5}(?!\d)|[a-z]+(?:-[a-z]+)?\/\d{7}(?!\d)/g;
const INITIALS = /^\(?(?:\p{L}\.-?)*\p{L}[.,;]*$/u;
const AFTER_AN_INITIAL = /(?<=(?<!\p{L})\p{Lu}\.)(?=\p{Lu}\p{Ll})/gu;
const ACRONYM = /^\p{Lu}{2,3}[.,;]*$/u;
const TEX_ACCENT = /\{?\\["'`^~=.]\{?(\p{L})\}?/gu;
const ET_AL = /\bet\.?\s*al\b\.?/gi;
const CITED_YEAR = /[(,]\s*(?:19|20)\d\d[a-z]?\b\)?/g;

/** Without the escapes of an address, and without the subject class that an old arXiv id may carry. */
const unescaped = (query) =>
  query.replace(/%[2-7][0-9a-f]/gi, decodeURIComponent).replace(/\.[a-z]{2}(?=\/\d{7})/gi, "");

const bare = (id) => id.replace(/^(?:doi|openreview):/, "");

function holdsId(text, id) {
  const isArxiv = !id.includes(":");
  // Two OpenReview forums can differ in letter case alone. The site's own addresses have a dash for arXiv's slash.
  const [within, wanted] = id.startsWith("openreview:") ? [text.typed, bare(id)] : [text.lower, bare(id).toLowerCase()];
  return (isArxiv ? [wanted, wanted.replace("/", "-")] : [wanted]).some((form) => {
    const start = within.indexOf(form);
    if (start < 0) return false;
    const [before, after] = [within.slice(0, start), within.slice(start + form.length)];
    return isArxiv ? !/\d$/.test(before) && !/^\d/.test(after) : !/[a-z\d]$/i.test(before) && !/^(?!v\d)[a-z\d]/i.test(after);
  });
}

/** The papers whose id stands anywhere in the query. One DOI can start another, and then the longer is meant. */
export function papersNamed(query, papers) {
  const typed = unescaped(query);
  const text = { typed, lower: typed.toLowerCase() };
  const named = papers.filter((paper) => holdsId(text, paper.id));
  return named.filter((paper) => !named.some((other) => other !== paper && bare(other.id).includes(bare(paper.id))));
}

const keysOf = (word, mayGoOn) => (word.length >= SHORTEST_START || mayGoOn ? looseKeys(word) : [word + END]);
const phrase = (words) => ({ words, spellings: [words.map(wholeKeys)] });

/** What stands between two spaces. Dashes split it like spaces, but the words of O(n^2) or GPT-4 must be neighbours. */
function termsOfPiece(piece, mayGoOn) {
  const words = wordsOf(piece).slice(0, MOST_WORDS_IN_A_TERM);
  const areLetters = words.every((word) => /^\p{L}+$/u.test(word));
  const joined = words.length > 1 && areLetters ? [[looseKeys(words.join(""))]] : [];
  const keys = words.map((word, n) => keysOf(word, mayGoOn && n === words.length - 1));
  const shape = { isInitials: INITIALS.test(piece), isAcronym: ACRONYM.test(piece), isCapitalised: /^\p{Lu}/u.test(piece) };
  if (areLetters && words.every((word) => word.length >= SHORTEST_START)) {
    return words.map((word, n) => ({ words: [word], spellings: [[keys[n]], ...joined], ...shape }));
  }
  return [{ words, spellings: [keys, ...joined], ...shape }];
}

/**
 * The query's terms, and whether it cites a first author. Beside an id other words do not count.
 * A word of one or two letters stands for itself, unless it is the last and `lastMayGoOn`.
 */
export function readQuery(query, named, lastMayGoOn) {
  const ids = named.length ? named.map((paper) => bare(paper.id)) : unescaped(query).toLowerCase().match(ARXIV_ID);
  if (ids) {
    const rows = ids.slice(0, MOST_TERMS).map(wordsOf);
    return { terms: rows.map((words) => (named.length ? phrase(words) : { words, spellings: [words.map((word) => [word])] })) };
  }

  const uncited = query.replace(ET_AL, " ");
  const text = uncited.replace(CITED_YEAR, " ").replace(TEX_ACCENT, "$1").replace(/[“”„«»]/g, '"').replace(AFTER_AN_INITIAL, " ");
  const pieces = ((wordsOf(text).length ? text : query).match(/"[^"]+"|[^\s"]+/g) ?? []).filter((piece) => wordsOf(piece).length);
  const terms = pieces.flatMap((piece, n) =>
    piece.startsWith('"') ? { ...phrase(wordsOf(piece).slice(0, MOST_WORDS_IN_A_TERM)), isQuoted: true } : termsOfPiece(piece, lastMayGoOn && n === pieces.length - 1),
  );
  terms.forEach((term, n) => {
    const power = POWERS.get(term.words.join(" "));
    if (power && n) term.spellings.push([[terms[n - 1].words.at(-1) + END], [power + END]]);
  });
  const telling = terms.filter((term) => term.isQuoted || (term.isInitials && term.isCapitalised) || !FILLERS.has(term.words.join(" ")));
  return { terms: (telling.length ? telling : terms).slice(0, MOST_TERMS), citesFirstAuthor: uncited !== query };
}
