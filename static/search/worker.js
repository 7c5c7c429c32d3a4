// Pagefind, off the page's thread. It takes a failed request for an empty answer, so this worker watches the requests.

const plainFetch = fetch;
let fail;
const failed = new Promise((_, reject) => (fail = reject));
failed.catch(() => {}); // each lookup reports it
let opened;

self.fetch = async (url) => {
  try {
    const reply = await plainFetch(url);
    if (!reply.ok) throw new Error(`${reply.status} for ${url}`);
    return new Response(await reply.arrayBuffer());
  } catch (fault) {
    fail(fault);
    throw fault;
  }
};

async function open([primary, ...others]) {
  const pagefind = await import(`${primary}pagefind.js`);
  await pagefind.options({ basePath: primary, noWorker: true });
  await Promise.all(others.map((path) => pagefind.mergeIndex(path)));
  return pagefind;
}

/**
 * Pagefind loads only the chunk in which the key falls. `chunks` has a word of each later one that continues the key.
 * `shared` names the fragments that two shards have, being short hashes. Only their content tells them apart.
 */
async function lookUp({ key, chunks, shards, shared }) {
  const pagefind = await (opened ??= open(shards));
  await pagefind.preload(chunks.join(" "));
  const { results } = await pagefind.search(key);
  const described = async ({ id, score, words, data }) => {
    const paperId = shared.has(id) ? (await data()).card.id : undefined;
    return { fragment: id, paperId, score, places: words };
  };
  return Promise.all(results.map(described));
}

self.onmessage = async ({ data: question, ports: [asker] }) => {
  try {
    asker.postMessage({ hits: await Promise.race([failed, lookUp(question)]) });
  } catch (fault) {
    asker.postMessage({ fault: String(fault) });
  }
};
