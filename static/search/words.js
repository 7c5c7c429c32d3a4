// The keys that the index is asked for. A key finds every word that starts with it, or one word if it ends in END.

import "../words.js";

export const { UNSPACED, wordsOf, isUnspaced, runTogether, holding } = reviewdigestWords;
export const END = "$";
export const ANY_WORD = [""]; // the keys of a blank in a phrase
const NAME = "@";

// What is left of a long word without its ending starts its relatives: regularized, regular, regularization.
const ENDING = /(?<=^[a-z]{5,})(?:i[sz](?:ations?|ers?|ing|e[ds]?)|ions?|ings?|ness|ments?|[ae]nces?|it(?:y|ies)|ive(?:ly)?|(?<=ic)al(?:ly)?|ly|ers?|e[ds]?|(?<!s)s)$/;
// Arabic and Hebrew join "the", "and", "in" and the like to the next word.
const JOINED = [
  { word: /^(?:ال)?(\p{sc=Arabic}{3,})$/u, openings: ["", "ال", "و", "ب", "ل", "وال", "بال", "لل"] },
  { word: /^(\p{sc=Hebrew}{3,})$/u, openings: ["", "ה", "ו", "ב", "ל", "מ", "ש", "וה", "שה", "מה"] },
];

export const fits = (key, word) => (word + END).startsWith(key);

/** The key for authors of this surname whose first name starts with `given`. */
export const nameKey = (surname, given) => `${NAME}${surname}${NAME}${given}`;

function singulars(word) {
  if (!/^[a-z]{2,}[^s]s$/.test(word)) return [];
  return [word.slice(0, -1), word.replace(/(?<=..)ies$/, "y").replace(/(?<=[sxz]|[cs]h)es$/, "")].filter((other) => other !== word);
}

/** Keys for a word in the singular and the plural. */
export function wholeKeys(word) {
  const plural = word.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?:[sxz]|[cs]h)$/, "$&e") + "s";
  return [...new Set([word, ...singulars(word), ...(/^[a-z]{3,}$/.test(word) ? [plural] : [])])].map((form) => form + END);
}

/** A short root would start too many other words, so the forms of a short verb are spelled out. */
function verbKeys(word) {
  if (/^[a-z]{3,}e$/.test(word)) return [`${word.slice(0, -1)}ing`];
  const base = word.match(/^([a-z]{3,})(?:(?<!e)ed|ing)$/)?.[1];
  if (!base || !/[aeiouy]/.test(base)) return [];
  if (/[^aeiou][aeiou][^aeiouwxy]$/.test(base)) return [`${base}e`, `${base}ing`];
  return /([^ls])\1$/.test(base) ? [base, ...wholeKeys(base.slice(0, -1))] : [base];
}

/** Keys for all that a word may mean, whether or not it has been typed to its end. */
export function looseKeys(word) {
  const joined = JOINED.find((script) => script.word.test(word));
  if (joined) return joined.openings.map((opening) => opening + word.match(joined.word)[1]);
  const root = word.replace(ENDING, "");
  const relatives = root === word ? verbKeys(word) : [root.replace(/([^s])\1$/, "$1")];
  const starts = [word, ...relatives];
  const others = wholeKeys(word).filter((key) => !starts.some((start) => key.startsWith(start)));
  return [...starts, ...others];
}
