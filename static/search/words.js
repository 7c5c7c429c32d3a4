// Text as the words that search compares. site/search_words.py reads the reviews by the same rules.
//
// A key is what the index is asked for. It finds every word that starts with it, or one word if it ends in END.

export const END = "ø";
const NAME = "ß";

const SPELLED = {
  ł: "l", ø: "o", ı: "i", ß: "ss", đ: "d", ð: "d", ħ: "h", þ: "th", æ: "ae", œ: "oe", ς: "σ",
  "∞": " infinity ", "√": " sqrt ", "∇": " nabla ", "’": "'", ʼ: "'", "\u00ad": "",
};
const GREEK = "αβγδεζηθικλμνξοπρστυφχψω";
const GREEK_NAMES =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi psi omega".split(" ");
const UNSPOKEN = /\\(?:var(?=epsilon|theta|kappa|pi|rho|sigma|phi)|(?:math[a-z]+|text[a-z]*|boldsymbol|operatorname|left|right|rm|bf|bm|cal)(?![a-z]))/g;
// What is left of a long word without its ending starts its relatives: regularized, regular, regularization.
const ENDING = /(?<=^[a-z]{5,})(?:i[sz](?:ations?|ers?|ing|e[ds]?)|ions?|ings?|ness|ments?|[ae]nces?|it(?:y|ies)|ive(?:ly)?|(?<=ic)al(?:ly)?|ly|ers?|e[ds]?|(?<!s)s)$/;

const folded = (run) =>
  run
    .replace(/[²³¹⁰-ⁿᴬ-ᵡᶜᶠᶻʰ-ʸˡ-ˣ]+|[₀-ₜᵢ-ᵪⱼ]+/g, " $& ")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/./gu, (sign) => SPELLED[sign] ?? sign)
    .replace(/(?<![α-ω])[α-ω]{1,3}(?![α-ω])/g, (letters) => [...letters].map((letter) => ` ${GREEK_NAMES[GREEK.indexOf(letter)]} `).join(""));

/** Runs of letters or of digits, in lower case and without accents: `O(n²)` and `O(n^2)` are both o, n, 2. */
export const wordsOf = (text) =>
  text
    .replace(UNSPOKEN, " ")
    .replaceAll("\\infty", "∞")
    .replace(/\P{ASCII}+/gu, folded)
    .toLowerCase()
    .replace(/(?<=[a-z])'s(?![a-z])/g, "")
    .replace(/(?<=[a-z])\+\+/g, " plusplus ")
    .replace(/(?<=[a-z])#(?![a-z0-9])/g, " sharp ")
    .match(/[\p{L}\p{Nl}\p{No}]+|\p{Nd}+/gu) ?? [];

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
  const root = word.replace(ENDING, "");
  const relatives = root === word ? verbKeys(word) : [root.replace(/([^s])\1$/, "$1")];
  const starts = [word, ...relatives];
  const others = wholeKeys(word).filter((key) => !starts.some((start) => key.startsWith(start)));
  return [...starts, ...others];
}
