// What a query asks for: papers by their ids, or terms.
//
// A term can be spelled in several ways. A spelling is a row of neighbouring words, and each of those a list of keys.

import { END, isUnspaced, looseKeys, wholeKeys, wordsOf } from "./words.js";

const SHORTEST_START = 3;
const MOST_TERMS = 64;
const MOST_WORDS_IN_A_TERM = 64;
export const FILLERS = new Set("a an and are as at by for from in is it of on or that the to with".split(" "));
const POWERS = new Map([["squared", "2"], ["cubed", "3"]]);
const ARXIV_ID = /(?<!\d)\d\d(?:0[1-9]|1[0-2])\.\d{4,5}(?!\d)|[a-z]+(?:-[a-z]+)?\/\d{7}(?!\d)/g;
const INITIALS = /^\(?(?:\p{L}\.-?)*\p{L}[.,;]*$/u;
const AFTER_AN_INITIAL = /(?<=(?<!\p{L})\p{Lu}\.)(?=\p{Lu}\p{Ll})/gu;
const ACRONYM = /^\p{Lu}{2,3}[.,;]*$/u;
const TEX_ACCENT = /\{?\\["'`^~=.]\{?(\p{L})\}?/gu;
const ET_AL = /\bet\.?\s*al\b\.?/gi;
const CITED_YEAR = /(?:[(,]|(?<=\bet\.?\s*al\.?))\s*(?:19|20)\d\d[a-z]?\b\)?/gi;
// "Tao et al.", "Tao (2025)", "Tao and Wu 2025", "Tao, T."
const CITED_SURNAME =
  /(?<![\p{L}\p{M}])(?:[\p{L}\p{M}]+(?=,?\s+et\.?\s*al\b)|\p{Lu}[\p{Ll}\p{M}]+(?=(?:\s+(?:and|&)\s+\p{Lu}\S*)?[\s,(]+(?:19|20)\d\d[a-z]?\b|,\s*\p{Lu}\.))/gu;
const YEAR = /^(?:19|20)\d\d$/;
const FULL_WIDTH = /(?![，；：！？])[！-～]/g; // but for the pauses, which are words
const PIECE = /"[^"]+"|[^\s"。、，；：！？]+/g;
const KOREAN_PARTICLE = /(?<=\p{sc=Hangul}{2})(?:에서|으로|[은는이가을를의에와과도로만])$/u;
const LONE_KATAKANA = /^\p{sc=Katakana}$/u;

const narrow = (query) => query.replaceAll("\ufeff", "").replace(FULL_WIDTH, (sign) => sign.normalize("NFKC"));

/** Without the escapes of an address, and without the subject class that an old arXiv id may carry. */
const unescaped = (query) =>
  narrow(query).replace(/%[2-7][0-9a-f]/gi, decodeURIComponent).replace(/\.[a-z]{2}(?=\/\d{7})/gi, "");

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

const phrase = (words) => ({ words, spellings: [words.map(wholeKeys)] });

/** What stands between two spaces. Dashes split it like spaces, but the words of O(n^2) or GPT-4 must be neighbours. */
function termsOfPiece(piece, mayGoOn, surnames) {
  const words = wordsOf(piece).slice(0, MOST_WORDS_IN_A_TERM);
  const areLetters = words.every((word) => /^[\p{L}\p{M}]+$/u.test(word) && !isUnspaced(word));
  const joined = words.length > 1 && areLetters ? [[looseKeys(words.join(""))]] : [];
  const isWhole = (word, n) =>
    surnames.includes(word) || isUnspaced(word) || (word.length < SHORTEST_START && !(mayGoOn && n === words.length - 1));
  const keys = words.map((word, n) => (isWhole(word, n) ? [word + END] : looseKeys(word)));
  const shape = { isInitials: INITIALS.test(piece) && areLetters, isAcronym: ACRONYM.test(piece), isCapitalised: /^\p{Lu}/u.test(piece) };
  if (areLetters && words.every((word) => word.length >= SHORTEST_START)) {
    return words.map((word, n) => ({ words: [word], spellings: [[keys[n]], ...joined], ...shape }));
  }
  return [{ words, spellings: [keys, ...joined], ...shape }];
}

/** A formula's TeX has other words than its place in a sentence, so a phrase is broken off around it. */
function aroundFormulas(piece) {
  if (!piece.startsWith('"')) return piece;
  return piece.slice(1, -1).split(/\$+([^$]+)\$+/).map((part) => `"${part}"`);
}

/** The words of a piece that has no spaces between them, as the browser knows them. Lone characters say too little. */
function cutUp(piece) {
  if (piece.startsWith('"') || !isUnspaced(piece) || !Intl.Segmenter) return piece;
  const segments = Array.from(new Intl.Segmenter("und", { granularity: "word" }).segment(piece.normalize("NFKC")), ({ segment }) => segment);
  if (segments.some((word) => LONE_KATAKANA.test(word))) return piece; // the browser has cut a word that it does not know
  const pieces = segments.map((word) => word.replace(KOREAN_PARTICLE, "")).filter((word) => word.length > 1 && wordsOf(word).length);
  return pieces.length ? pieces : piece;
}

/** The ids in a query as terms, and the words around them. An id of a paper that is not `named` must be arXiv's. */
export function readIds(typed, named) {
  const idsIn = (text) => unescaped(text).toLowerCase().match(ARXIV_ID) ?? [];
  const ids = named.length ? named.map((paper) => bare(paper.id)) : idsIn(typed);
  const rows = ids.slice(0, MOST_TERMS).map(wordsOf);
  const isLink = (piece) => idsIn(piece).length || papersNamed(piece, named).length;
  return {
    terms: rows.map((words) => (named.length ? phrase(words) : { words, spellings: [words.map((word) => [word])] })),
    rest: typed.replace(/["“”„«»]/g, " ").replace(/[!-~]+/g, (piece) => (isLink(piece) ? "" : piece)),
  };
}

/**
 * The query's terms, and whether it cites a first author.
 * A word of one or two letters stands for itself, unless it is the last and `lastMayGoOn`.
 * With `mayCut`, parts of a phrase that is written without spaces will do.
 */
export function readQuery(typed, { lastMayGoOn, mayCut } = {}) {
  const query = narrow(typed).replace(TEX_ACCENT, "$1");
  const surnames = (query.match(CITED_SURNAME) ?? []).flatMap(wordsOf);
  const text = query.replace(CITED_YEAR, " ").replace(ET_AL, " ").replace(/[“”„«»]/g, '"').replace(AFTER_AN_INITIAL, " ");
  const whole = ((wordsOf(text).length ? text : query).match(PIECE) ?? []).flatMap(aroundFormulas).filter((piece) => wordsOf(piece).length);
  const pieces = mayCut ? whole.flatMap(cutUp) : whole;
  const terms = pieces.flatMap((piece, n) =>
    piece.startsWith('"')
      ? { ...phrase(wordsOf(piece).slice(0, MOST_WORDS_IN_A_TERM)), isQuoted: true }
      : termsOfPiece(piece, lastMayGoOn && n === pieces.length - 1, surnames),
  );
  let offset = 0;
  terms.forEach((term, n) => {
    const power = POWERS.get(term.words.join(" "));
    if (power && n) term.spellings.push([[terms[n - 1].words.at(-1) + END], [power + END]]);
    Object.assign(term, { offset, isYear: YEAR.test(term.words[0]) });
    offset += term.words.length;
  });
  const telling = terms.filter((term) => term.isQuoted || (term.isInitials && term.isCapitalised) || !FILLERS.has(term.words.join(" ")));
  return { terms: (telling.length ? telling : terms).slice(0, MOST_TERMS), citesFirstAuthor: surnames.length > 0 };
}
