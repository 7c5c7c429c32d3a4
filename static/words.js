// Text as the words that search and filters compare. library/subjects/words.py reads the reviews by the same rules, and gives
// the reasons. This is a classic script, because the keyword index also works in a page opened from disk.
"use strict";
{
  const PAUSE = "。";
  const UNSPACED =
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1100-\u11ff\uac00-\ud7ff\u3005-\u3007\u3040-\u31ff\u3400-\u9fff" +
    "\uf900-\ufaff\uff66-\uffdc\u{20000}-\u{3ffff}";

  const paired = (written, typed) => Object.fromEntries([...written].map((letter, n) => [letter, typed[n]]));
  const SPELLED = {
    ł: "l", ø: "o", ı: "i", ß: "ss", đ: "d", ð: "d", ħ: "h", þ: "th", æ: "ae", œ: "oe",
    ...paired("ςёѐѝ", "σееи"),
    ...paired("أإآٱىیکة", "ااااييكه"),
    ...paired("ךםןףץ", "כמנפצ"),
    ...paired("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "01234567890123456789"),
    "∞": " infinity ", "√": " sqrt ", "∇": " nabla ", "’": "'", ʼ: "'", [PAUSE]: ` ${PAUSE} `,
  };
  const LEFT_OUT =
    /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u093c\u00ad\u200b-\u200f\u2060\ufeff\u20d0-\u20ff\ufe00-\ufe0f\u{e0100}-\u{e01ef}]/gu;
  const CHARACTER = new RegExp(`[${UNSPACED}]\\p{M}*`, "gu");
  const GREEK = "αβγδεζηθικλμνξοπρστυφχψω";
  const GREEK_NAMES =
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi psi omega".split(" ");
  const UNSPOKEN = /\\(?:var(?=epsilon|theta|kappa|pi|rho|sigma|phi)|(?:math[a-z]+|text[a-z]*|boldsymbol|operatorname|left|right|rm|bf|bm|cal)(?![a-z]))/g;

  const folded = (run) =>
    run
      .replace(/[²³¹⁰-ⁿᴬ-ᵡᶜᶠᶻʰ-ʸˡ-ˣ]+|[₀-ₜᵢ-ᵪⱼ]+/g, " $& ")
      .replace(/[、，；：！？]/g, PAUSE)
      .normalize("NFKC")
      .toLowerCase()
      .replace(LEFT_OUT, "")
      .replace(/[\u00c0-\u03ff\u1e00-\u1fff]/g, (letter) => letter.normalize("NFD")[0])
      .replace(/\P{ASCII}/gu, (sign) => SPELLED[sign] ?? (/[\p{L}\p{M}\p{N}]/u.test(sign) ? sign : " "))
      .replace(CHARACTER, " $& ")
      .replace(/(?<![α-ω])[α-ω]{1,3}(?![α-ω])/g, (letters) => [...letters].map((letter) => ` ${GREEK_NAMES[GREEK.indexOf(letter)]} `).join(""));

  /** Runs of letters or of digits, in lower case and without accents: `O(n²)` and `O(n^2)` are both o, n, 2. */
  const wordsOf = (text) =>
    text
      .replace(UNSPOKEN, " ")
      .replaceAll("\\infty", "∞")
      .replace(/\P{ASCII}+/gu, folded)
      .toLowerCase()
      .replace(/(?<=[a-z])'s(?![a-z])/g, "")
      .replace(/(?<=[a-z])\+\+/g, " plusplus ")
      .replace(/(?<=[a-z])#(?![a-z0-9])/g, " sharp ")
      .match(/[a-z\P{ASCII}]+|\d+/gu) ?? [];

  const isUnspaced = (text) => text.search(CHARACTER) >= 0;

  const runTogether = (text) => wordsOf(text).join("");

  /** A test of whether a label, run together, holds all that was typed into a filter. */
  function holding(typed) {
    const pieces = typed.split(/[\s\p{Pd}−_/、，]/u).map(runTogether);
    return (label) => pieces.every((piece) => label.includes(piece));
  }

  globalThis.reviewdigestWords = { UNSPACED, wordsOf, isUnspaced, runTogether, holding };
}
