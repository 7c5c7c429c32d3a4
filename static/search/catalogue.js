// Every paper's date and filter values. Pagefind cannot sort across shards, so filtering and sorting happen here.

export const FACETS = ["verdict", "confidence", "risk", "topic", "reviewer", "keyword"];

const described = (entry) =>
  typeof entry === "string"
    ? { value: entry.replaceAll(" ", "-"), label: entry }
    : { value: entry[0], label: entry[1] };

/** From each shard's name and columns: the papers newest first, each facet's options by value, and the word
 * with which each chunk of the index starts. */
export function catalogueOf(shards) {
  const options = Object.fromEntries(FACETS.map((facet) => [facet, new Map()]));
  const papers = shards.flatMap(([shard, columns]) => {
    const values = {};
    for (const facet of FACETS) {
      values[facet] = columns[facet].values.map(described);
      for (const option of values[facet]) options[facet].set(option.value, option);
    }
    return columns.ids.map((id, row) => ({
      id,
      shard,
      fragment: `und_${columns.fragments[row]}`,
      lead: columns.leads[row], // how many words its id, headline and keywords take
      created: columns.created[row],
      ...Object.fromEntries(FACETS.map((facet) => [facet, columns[facet].papers[row].map((n) => values[facet][n].value)])),
    }));
  });
  const time = (paper) => paper.created ?? -Number.MAX_SAFE_INTEGER;
  papers.sort((one, other) => time(other) - time(one) || (other.id > one.id ? 1 : -1));
  return { papers, options, chunkStarts: shards.flatMap(([, columns]) => columns.chunk_starts) };
}

/** Keywords are for narrowing, so two of them mean both. Two values of any other filter mean either. */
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
