// One deployment's index, as if its shards were one: the catalogue, the papers that hold a key, and their cards.

import { catalogueOf } from "./catalogue.js";

const FOLDER = new URL("search/", location.href);
const SIGNATURE = "pagefind_dcd";
const MOST_REMEMBERED = 100;

async function fetched(path, cache) {
  const reply = await fetch(new URL(path, FOLDER), { cache });
  if (!reply.ok) throw new Error(`${reply.status} for ${path}`);
  return reply;
}

const unpacked = (reply) => new Response(reply.body.pipeThrough(new DecompressionStream("gzip")));
const readManifest = async () => (await fetched("shards.json", "no-cache")).text();

class Index {
  #manifest;
  #chunkStarts;
  #byFragment = new Map();
  #shared = new Set();
  #answers = new Map();
  #cards = new Map();
  #worker;
  #fail;
  #failed = new Promise((_, reject) => (this.#fail = reject));

  constructor(manifest, shards, { papers, options, chunkStarts }) {
    this.#chunkStarts = chunkStarts;
    this.#manifest = manifest;
    Object.assign(this, { shards, papers, options });
    for (const paper of papers) {
      if (this.#byFragment.has(paper.fragment)) this.#shared.add(paper.fragment);
      this.#byFragment.set(paper.fragment, paper);
    }
    this.#failed.catch(() => {}); // each lookup reports it
  }

  async assertCurrent() {
    if ((await readManifest()) !== this.#manifest) throw new Error("the site has been published again");
  }

  /** For each paper that holds the key: its score, and the places of the words. */
  hits(key) {
    const answer = this.#answers.get(key) ?? this.#lookUp(key);
    this.#answers.delete(key);
    this.#answers.set(key, answer);
    if (this.#answers.size > MOST_REMEMBERED) this.#answers.delete(this.#answers.keys().next().value);
    return answer;
  }

  async card(paper) {
    if (!this.#cards.has(paper)) {
      const text = await unpacked(await fetched(`${paper.shard}/fragment/${paper.fragment}.pf_fragment`)).text();
      this.#cards.set(paper, JSON.parse(text.slice(SIGNATURE.length)).card);
    }
    return this.#cards.get(paper);
  }

  close() {
    this.#worker?.terminate();
    this.#fail(new Error("the index is closed"));
  }

  async #lookUp(key) {
    if (!this.papers.length) return new Map();
    const { hits, fault } = await Promise.race([this.#failed, this.#ask(key)]);
    if (fault) throw new Error(fault);
    return new Map(
      hits.map((hit) => {
        const paper = hit.paperId ? this.papers.find(({ id }) => id === hit.paperId) : this.#byFragment.get(hit.fragment);
        if (!paper) throw new Error("the index and its catalogue are of different deployments");
        return [paper, hit];
      }),
    );
  }

  #ask(key) {
    if (!this.#worker) {
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onerror = () => this.#fail(new Error("the search worker did not start"));
    }
    const { port1: answers, port2: asker } = new MessageChannel();
    const shards = this.shards.map((shard) => new URL(`${shard}/`, FOLDER).href);
    const chunks = this.#chunkStarts.filter((word) => word.startsWith(key));
    this.#worker.postMessage({ key, chunks, shards, shared: this.#shared }, [asker]);
    return new Promise((resolve) => (answers.onmessage = ({ data }) => resolve(data))).finally(() => answers.close());
  }
}

async function open() {
  const manifest = await readManifest();
  const shards = Object.keys(JSON.parse(manifest));
  const read = async (shard) => [shard, await unpacked(await fetched(`${shard}/catalogue.bin`, "no-cache")).json()];
  return new Index(manifest, shards, catalogueOf(await Promise.all(shards.map(read))));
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
    opening.then((index) => index.close(), () => {});
    throw fault;
  }
}

/** Does the work on the index that is published now. After any fault it is loaded afresh, and tried once more. */
export const withIndex = (work) => attempt(work).catch(() => attempt(work));
