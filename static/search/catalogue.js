// Every paper's date, scores and filter values, and the filtering and sorting that is done with them.

export const FACETS = ["verdict", "confidence", "risk", "topic", "reviewer", "keyword"];

const optionOf = (entry) =>
  typeof entry === "string"
    ? { value: entry.toLowerCase().replaceAll(" ", "-"), label: entry }
    : { value: entry[0], label: entry[1] };

/** From the shards' columns: the papers in the order of their words, and each facet's options by value. */
export function catalogueOf(shards) {
  const options = Object.fromEntries(FACETS.map((facet) => [facet, new Map()]));
  const described = shards.map(({ columns }) => Object.fromEntries(FACETS.map((facet) => [facet, columns[facet].values.map(optionOf)])));
  const labelled = (facet) => described.flatMap((values) => values[facet].filter(({ label }) => label).map(({ value }) => value));
  const taken = Object.fromEntries(FACETS.map((facet) => [facet, new Set(labelled(facet))]));
  const papers = shards.flatMap((shard, place) => {
    const [{ columns }, values] = [shard, described[place]];
    let end = shard.start;
    return columns.ids.map((id, row) => {
      const start = end;
      end += columns.lengths[row];
      const paper = {
        id,
        start, // the place of its first word
        leadEnd: start + columns.leads[row], // after its id, headline and keywords
        openingEnd: start + columns.openings[row], // after its authors, title and findings
        end,
        objections: columns.objections[row].map(([reviewer, length], n, all) => ({
          reviewer: values.reviewer[columns.reviewer.papers[row][reviewer]]?.value,
          start: start + (all[n - 1]?.[1] ?? columns.openings[row]),
          end: start + length,
        })),
        card: `${shard.name}/cards/${columns.cards[row]}.bin`,
        created: columns.created[row],
        gap: columns.gaps[row],
        level: columns.levels[row],
      };
      for (const facet of FACETS) {
        // An alias has no label, and gives way to an option whose own value it is.
        const own = columns[facet].papers[row].map((n) => values[facet][n]).filter(({ value, label }) => label || !taken[facet].has(value));
        for (const { value, label } of own) options[facet].set(value, { label, papers: (options[facet].get(value)?.papers ?? 0) + 1 });
        paper[facet] = own.map(({ value }) => value);
      }
      return paper;
    });
  });
  return { papers, options };
}

export const placesWithin = (ranges, places) => places.filter((place) => ranges.some(({ start, end }) => start <= place && place < end));

const time = (paper) => paper.created ?? -Number.MAX_SAFE_INTEGER;
export const newestFirst = (one, other) => time(other) - time(one) || (other.id > one.id ? 1 : -1);

// Scores are shares of their scale, from 0 to 1. A paper with one score has no gap, and one with none comes last.
const byScores = (rank) => (one, other) => (one.level === null) - (other.level === null) || rank(other) - rank(one);
export const BY_SCORES = {
  gap: byScores((paper) => paper.gap ?? -1),
  highest: byScores((paper) => paper.level),
  lowest: byScores((paper) => -paper.level),
};

/** The options that an address's values mean. Letter case counts only where it tells two apart. */
export function optionsMeant(written, options) {
  const meant = written.flatMap((value) => {
    if (options.has(value)) return value;
    const alike = [...options.keys()].filter((option) => option.toLowerCase() === value.toLowerCase());
    return alike.length ? alike : value;
  });
  return [...new Set(meant)];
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
