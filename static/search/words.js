// Full-text search over all shards, as if they were one index.
//
// Pagefind ignores a word that a shard lacks, or falls back to any shorter word that starts it. So each
// word is looked up alone, each shard's answer is checked, and only papers that hold every word remain.

const SHORTEST_PREFIX = 3;
const MOST_WORDS = 12;
// Pagefind indexes stems, so a word that is typed up to the middle of its ending matches only by fallback.
const ENDINGS = ["izations", "isations", "izing", "izers", "ized", "ational", "ations", "ating", "atives", "ators", "ated",
  "ability", "ibility", "ically", "icity", "ities", "ity", "ively", "iveness", "ously", "ements", "ments", "ences", "ances",
  "ently", "antly", "ions", "ings", "able", "ible", "ally", "ality", "ness", "isms", "ers", "ed", "fully"];

const letters = (text) => text.normalize("NFD").toLowerCase().replace(/[\p{M}\p{P}]/gu, (sign) => (sign === "#" ? sign : ""));
const partsOf = (word) => [word, ...word.split(/\p{P}|(?<=\p{Ll})(?=\p{Lu})/u)].map(letters);

function isHalfTyped(typed, word) {
  let shared = 0;
  while (shared < typed.length && typed[shared] === word[shared]) shared += 1;
  const ends = (stem) => ENDINGS.some((ending) => ending.startsWith(typed.slice(stem)));
  return shared >= 4 && [shared, shared - 1].some(ends);
}

/** A query's words and "quoted phrases", with a pasted arXiv address cut down to its id. */
export function termsOf(query) {
  const text = query
    .replace(/(?:https?:\/\/)?(?:\w+\.)?arxiv\.org\/\w+\/|\barxiv:\s*/gi, "")
    .replace(/(\d{4}\.\d{4,5}|\/\d{7})(?:v\d+)?(?:\.pdf)?/g, "$1")
    .replace(/[“”]/g, '"')
    .replace(/[`$<=>^|~]/g, ""); // the index drops these, but Pagefind would keep them in a query
  const terms = (text.match(/"[^"]+"|[^\s"]+/g) ?? []).filter((term) => /[\p{L}\p{N}]|[^\p{P}\p{ASCII}]/u.test(term));
  return [...new Set(terms)].slice(0, MOST_WORDS);
}

export class WordIndex {
  #byFragment = new Map();
  #answers = new Map();
  #pagefind;

  constructor(folder, { shards, papers }) {
    for (const paper of papers) this.#byFragment.set(paper.fragment, [...(this.#byFragment.get(paper.fragment) ?? []), paper]);
    this.#pagefind = this.#open(shards.map((shard) => new URL(`${shard}/`, folder).pathname));
  }

  /** For each paper that holds every term: how many terms are in its headline or keywords, its score,
   * where the matches are, and how to load its text. */
  async find(terms) {
    const [first, ...rest] = await Promise.all((terms.length ? terms : [null]).map((term) => this.#remembered(term)));
    const found = new Map();
    for (const [paper, hit] of first) {
      const hits = [hit, ...rest.map((answer) => answer.get(paper))];
      if (!hits.every(Boolean)) continue;
      const score = hits.reduce((sum, { score }) => sum + score, 0);
      const prominence = hits.filter(({ words }) => words.some((place) => place < paper.lead)).length;
      found.set(paper, { prominence, score, places: hits.flatMap(({ words }) => words), load: hit.data });
    }
    return found;
  }

  async #open([primary, ...others]) {
    if (!primary) return { search: async () => ({ results: [] }) };
    const pagefind = await import(`${primary}pagefind.js`);
    await pagefind.options({ basePath: primary });
    await Promise.all(others.map((path) => pagefind.mergeIndex(path)));
    return pagefind;
  }

  #remembered(term) {
    const answer = this.#answers.get(term) ?? this.#lookUp(term);
    this.#answers.delete(term);
    this.#answers.set(term, answer);
    if (this.#answers.size > 2 * MOST_WORDS) this.#answers.delete(this.#answers.keys().next().value);
    return answer;
  }

  async #lookUp(term) {
    if (term === null || term.startsWith('"')) return this.#hits(term);
    const typed = letters(term);
    const exact = await this.#hits(`"${term}"`);
    if (typed.length < SHORTEST_PREFIX && /^\w*$/.test(typed)) return exact;
    const loose = await this.#hits(term);
    const trusted = new Set([...exact.keys()].map((paper) => paper.shard));
    const samples = new Map([...loose].reverse().map(([paper, hit]) => [paper.shard, hit]));
    const fits = (word) => word.startsWith(typed) || (exact.size === 0 && isHalfTyped(typed, word));
    await Promise.all(
      [...samples].map(async ([shard, hit]) => {
        if (trusted.has(shard)) return;
        const words = (await hit.data()).content.split(/\s+/);
        if (hit.words.some((place) => partsOf(words[place] ?? "").some(fits))) trusted.add(shard);
      }),
    );
    return new Map([...loose].filter(([paper]) => trusted.has(paper.shard)));
  }

  async #hits(query) {
    const hits = new Map();
    for (const hit of (await (await this.#pagefind).search(query)).results) {
      let papers = this.#byFragment.get(hit.id) ?? [];
      if (papers.length > 1) {
        // Fragment names are short hashes, which two shards can share.
        const { content } = await hit.data();
        papers = papers.filter((paper) => content.startsWith(`${paper.id} `));
      }
      if (papers.length) hits.set(papers[0], hit);
    }
    return hits;
  }
}
