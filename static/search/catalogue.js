// Every paper's date and filter values. Pagefind cannot sort across shards, so filtering and sorting happen here.

export const FACETS = ["verdict", "confidence", "risk", "keyword"];

async function fetched(url) {
  const reply = await fetch(url, { cache: "no-cache" });
  if (!reply.ok) throw new Error(`${reply.status} for ${url}`);
  return reply;
}

async function readShard(folder, shard) {
  const reply = await fetched(new URL(`${shard}/catalogue.bin`, folder));
  return new Response(reply.body.pipeThrough(new DecompressionStream("gzip"))).json();
}

const described = (entry) =>
  typeof entry === "string"
    ? { value: entry.replaceAll(" ", "-"), label: entry }
    : { value: entry[0], label: entry[1], symbol: entry[2] };

/** The shards' names, the papers newest first, and each facet's options by value. */
export async function loadCatalogue(folder) {
  const shards = Object.keys(await (await fetched(new URL("shards.json", folder))).json());
  const options = Object.fromEntries(FACETS.map((facet) => [facet, new Map()]));
  const papers = (await Promise.all(shards.map((shard) => readShard(folder, shard)))).flatMap((columns, shard) => {
    const values = {};
    for (const facet of FACETS) {
      values[facet] = columns[facet].values.map(described);
      for (const option of values[facet]) options[facet].set(option.value, option);
    }
    return columns.ids.map((id, row) => ({
      id,
      shard,
      fragment: `en_${columns.fragments[row]}`,
      lead: columns.leads[row], // how many words its id, headline and keywords take
      created: columns.created[row],
      ...Object.fromEntries(FACETS.map((facet) => [facet, columns[facet].papers[row].map((n) => values[facet][n].value)])),
    }));
  });
  const time = (paper) => paper.created ?? -Number.MAX_SAFE_INTEGER;
  papers.sort((one, other) => time(other) - time(one) || (other.id > one.id ? 1 : -1));
  return { shards, papers, options };
}

/** A paper has one verdict, so two verdicts mean either. It has many keywords, so two keywords mean both. */
function passes(paper, facet, chosen) {
  const has = (value) => paper[facet].includes(value);
  return chosen.length === 0 || (facet === "keyword" ? chosen.every(has) : chosen.some(has));
}

/** The papers that pass every filter, and for each option the number that choosing it would give. */
export function applyFilters(papers, filters) {
  const counts = Object.fromEntries(FACETS.map((facet) => [facet, new Map()]));
  const kept = papers.filter((paper) => {
    const failed = FACETS.filter((facet) => !passes(paper, facet, filters[facet]));
    const counted = failed.length === 0 ? FACETS : failed.length === 1 && failed[0] !== "keyword" ? failed : [];
    for (const facet of counted) {
      for (const value of paper[facet]) counts[facet].set(value, (counts[facet].get(value) ?? 0) + 1);
    }
    return failed.length === 0;
  });
  return { kept, counts };
}
