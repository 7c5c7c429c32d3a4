// What is sought in place of a term that no paper holds: the term with one letter changed, or a phrase with one word.

import { holding, inARow } from "./places.js";
import { FILLERS } from "./query.js";
import { ANY_WORD, END, isUnspaced, looseKeys, wholeKeys } from "./words.js";

const SHORTEST_WORD = 3;
const SHORTEST_PHRASE = 3;
const MOST_SPELLINGS_TRIED = 12;
const BLANK = { word: "…", keys: ANY_WORD };

/** How many letters two words share at their start. */
function sharedStart(one, other) {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return at;
}

/** Whether a letter is changed, added or left out, or two are swapped. */
function isOneSlipFrom(typed, word) {
  const at = sharedStart(typed, word);
  const [rest, meant] = [typed.slice(at), word.slice(at)];
  return [rest.slice(1) === meant.slice(1), rest.slice(1) === meant, rest === meant.slice(1), rest[1] + rest[0] + rest.slice(2) === meant].includes(true);
}

/** Of the words that it could be a slip for, the one that most of the `likely` papers have, and then most of all. */
async function wordMeant(index, typed, likely) {
  if (typed.length < SHORTEST_WORD || /\d/.test(typed) || isUnspaced(typed)) return typed;
  const near = (await index.wordsAsLongAs(typed)).filter((word) => isOneSlipFrom(typed, word));
  near.sort((one, other) => sharedStart(typed, other) - sharedStart(typed, one));
  const counted = async (word) => {
    const papers = index.byPaper(await index.places([word + END]));
    return { word, likely: likely.filter((paper) => papers.has(paper)).length, papers: papers.size };
  };
  const held = (await Promise.all(near.slice(0, MOST_SPELLINGS_TRIED).map(counted))).filter(({ papers }) => papers);
  return held.sort((one, other) => other.likely - one.likely || other.papers - one.papers)[0]?.word ?? typed;
}

/** The term with each word put right that is nowhere on the site, and that starts no word of what is searched. */
async function respelled(index, term, likely) {
  const [keys] = term.spellings;
  const isKnown = async (word, n) => (await index.places([word + END])).length || index.byPaper(await index.places(keys[n])).size;
  const meant = async (word, n) => ((await isKnown(word, n)) ? word : wordMeant(index, word, likely));
  const words = await Promise.all(term.words.map(meant));
  const keysOf = term.isQuoted ? wholeKeys : looseKeys;
  return { ...term, words, spellings: [words.map((word, n) => (word === term.words[n] ? keys[n] : keysOf(word)))] };
}

/** The phrase with a word missing, a word wrong or a word too many, or with both ends cut short by a selection. */
function variantsOf(row) {
  const changed = (at, removed, ...added) => [...row.slice(0, at), ...added, ...row.slice(at + removed)];
  const places = row.map((_, at) => at);
  const variants = [
    ...places.slice(1).map((at) => changed(at, 0, BLANK)),
    ...places.slice(1, -1).map((at) => changed(at, 1, BLANK)),
    ...places.map((at) => changed(at, 1)),
  ];
  if (row.length - 2 >= SHORTEST_PHRASE) variants.push(row.slice(1, -1));
  return variants.filter((variant) => variant.some((one) => one !== BLANK && !FILLERS.has(one.word)));
}

/** Of the variants that some paper holds, the one that keeps most words, and of those the rarest. */
async function reworded(index, term) {
  const slot = async (keys, n) => ({ word: term.words[n], keys, places: await index.places(keys) });
  const held = variantsOf(await Promise.all(term.spellings[0].map(slot)))
    .map((row) => ({ row, kept: row.filter((one) => one !== BLANK).length, papers: index.byPaper(inARow(row.map(({ places }) => places))).size }))
    .filter(({ papers }) => papers);
  const [best] = held.sort((one, other) => other.kept - one.kept || one.papers - other.papers);
  return best && { ...term, words: best.row.map(({ word }) => word), spellings: [best.row.map(({ keys }) => keys)] };
}

/** The nearest term that some paper holds, if there is one. `likely` papers hold the rest of the query. */
export async function nearestTo(index, term, likely) {
  const mended = await respelled(index, term, likely);
  if ((await holding(index, mended)).size) return mended;
  return term.isQuoted && term.words.length >= SHORTEST_PHRASE ? reworded(index, mended) : undefined;
}
