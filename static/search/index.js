// One deployment's index, as if its shards were one: the catalogue, the places of a word, and the cards.

import { catalogueOf, newestFirst, placesWithin } from "./catalogue.js";
import { END, fits } from "./words.js";

const FOLDER = new URL("search/", location.href);
const MOST_REMEMBERED = 1000; // files
const STEP_BYTES = 4;
const NEW_LINE = 10;

async function fetched(path, cache) {
  const reply = await fetch(new URL(path, FOLDER), { cache });
  if (!reply.ok) throw new Error(`${reply.status} for ${path}`);
  return reply;
}

const unpacked = async (path) => new Response((await fetched(path)).body.pipeThrough(new DecompressionStream("gzip")));
const readJson = async (path) => (await unpacked(path)).json();
const readManifest = async () => (await fetched("shards.json", "no-cache")).text();

/** A chunk's words, each with the steps from one of its places to the next. `_chunk_file` in index.py has the format. */
async function readChunk(path) {
  const bytes = new Uint8Array(await (await unpacked(path)).arrayBuffer());
  const start = bytes.indexOf(NEW_LINE) + 1;
  const steps = new Int32Array((bytes.length - start) / STEP_BYTES);
  for (let byte = 0, at = start; byte < STEP_BYTES; byte++) {
    for (let n = 0; n < steps.length; n++) steps[n] |= bytes[at++] << (8 * byte);
  }
  let end = 0;
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, start))).map(([word, count]) => [word, steps.subarray(end, (end += count))]);
}

class Index {
  #manifest;
  #shards;
  #inRow;
  #files = new Map();

  constructor(manifest, shards) {
    const { papers, options } = catalogueOf(shards);
    this.#manifest = manifest;
    this.#shards = shards;
    this.#inRow = papers;
    this.papers = [...papers].sort(newestFirst);
    this.options = options;
    this.usualLength = papers.at(-1)?.end / papers.length;
  }

  async assertCurrent() {
    if ((await readManifest()) !== this.#manifest) throw new Error("the site has been published again");
  }

  /** The places of all the words that fit any of these keys, in order. */
  async places(keys) {
    const chunks = this.#chunksFor(keys);
    const files = await Promise.all(chunks.map(({ path }) => this.#file(path, readChunk)));
    const found = files.flatMap((words, n) =>
      words.filter(([word]) => keys.some((key) => fits(key, word))).map(([, steps]) => ({ steps, start: chunks[n].start })),
    );
    const places = new Int32Array(found.reduce((sum, { steps }) => sum + steps.length, 0));
    let done = 0;
    for (const { steps, start } of found) {
      let place = start;
      for (const step of steps) places[done++] = place += step;
    }
    return places.sort();
  }

  /** How much `places` would have to read, in kilobytes before compression. It tells common words from the rest. */
  cost(keys) {
    return this.#chunksFor(keys).reduce((sum, { size }) => sum + size, 0);
  }

  /** The index's words that are as long as this one, or a letter longer or shorter. */
  async wordsAsLongAs(word) {
    const paths = this.#shards.flatMap(({ name, version, columns: { spellings } }) =>
      spellings.filter((length) => Math.abs(length - word.length) <= 1).map((length) => `${name}/spellings/${version}-${length}.bin`),
    );
    return [...new Set((await Promise.all(paths.map((path) => this.#file(path)))).flat())];
  }

  /** This index as if it held only objections: those of these reviewers, or else everyone's. */
  ofObjections(reviewers) {
    const rangesOf = (paper) => paper.objections.filter(({ reviewer }) => !reviewers.length || reviewers.includes(reviewer));
    const byPaper = (places) => {
      const kept = [...this.byPaper(places)].map(([paper, own]) => [paper, placesWithin(rangesOf(paper), own)]);
      return new Map(kept.filter(([, own]) => own.length));
    };
    return {
      papers: this.papers.filter((paper) => rangesOf(paper).length),
      isOfObjections: true,
      usualLength: this.usualLength,
      places: (keys) => this.places(keys),
      cost: (keys) => this.cost(keys),
      wordsAsLongAs: (word) => this.wordsAsLongAs(word),
      byPaper,
    };
  }

  /** From places in order, those of each paper. */
  byPaper(places) {
    const found = new Map();
    let at = 0;
    for (const paper of this.#inRow) {
      const first = at;
      while (at < places.length && places[at] < paper.end) at++;
      if (at > first) found.set(paper, places.subarray(first, at));
    }
    return found;
  }

  /** A paper's card, its authors, and the origin of each part of its words. */
  async result(paper) {
    const [card, authors, origins] = await this.#file(paper.card);
    return { card, authors, origins: origins.map(([start, caption, address]) => ({ start, caption, address })) };
  }

  #chunksFor(keys) {
    const starts = keys.map((key) => ({ key, word: key.replace(END, "") }));
    return this.#shards.flatMap(({ name, version, start, columns: { chunks } }) =>
      chunks.flatMap(([first, size], n) => {
        const next = chunks[n + 1]?.[0];
        const isWanted = starts.some(({ key, word }) => (first <= word ? !next || word < next : first.startsWith(key)));
        return isWanted ? { path: `${name}/words/${version}-${n}.bin`, start, size } : [];
      }),
    );
  }

  #file(path, read = readJson) {
    const file = this.#files.get(path) ?? read(path);
    this.#files.delete(path);
    this.#files.set(path, file);
    if (this.#files.size > MOST_REMEMBERED) this.#files.delete(this.#files.keys().next().value);
    return file;
  }
}

async function open() {
  const manifest = await readManifest();
  const read = async ([name, version]) => ({ name, version, columns: await readJson(`${name}/catalogue-${version}.bin`) });
  const shards = await Promise.all(Object.entries(JSON.parse(manifest)).map(read));
  let start = 0;
  for (const shard of shards) {
    shard.start = start;
    for (const length of shard.columns.lengths) start += length;
  }
  return new Index(manifest, shards);
}

let current;

async function attempt(work) {
  const isFresh = !current;
  const opening = (current ??= open());
  try {
    const index = await opening;
    const [result] = await Promise.all([work(index), isFresh || index.assertCurrent()]);
    return result;
  } catch (fault) {
    if (current === opening) current = undefined;
    throw fault;
  }
}

/** Does the work on the index that is published now. After any fault it is loaded afresh, and tried once more. */
export const withIndex = (work) => attempt(work).catch(() => attempt(work));
