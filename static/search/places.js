// Where a term stands, from the places of its words.

import { ANY_WORD } from "./words.js";

/** The starts that one of these places follows, after so many steps. Both are in order. */
export function followedBy(starts, places, fewest, most) {
  let at = 0;
  return starts.filter((start) => {
    while (at < places.length && places[at] < start + fewest) at++;
    return places[at] <= start + most;
  });
}

/** Where these words follow one another: the places of the first. A word without places may be any. */
export function inARow([first, ...rest]) {
  return rest.reduce((starts, places, n) => (places ? followedBy(starts, places, n + 1, n + 1) : starts), first);
}

/** For each paper that holds the term, the places where it starts. */
export async function holding(index, term) {
  const spelled = async (words) => inARow(await Promise.all(words.map((keys) => keys !== ANY_WORD && index.places(keys))));
  const [first, ...others] = await Promise.all(term.spellings.map(spelled));
  return index.byPaper(others.length ? Int32Array.from([first, ...others].flatMap((places) => [...places])).sort() : first);
}
