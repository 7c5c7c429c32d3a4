// The filters' checkboxes, each with the number of results that choosing it would give.

import { FACETS } from "./catalogue.js";
import { holding, runTogether } from "./words.js";

const MOST_OPTIONS = 12;

const number = (value) => value.toLocaleString(reviewdigestCatalogue.language);

function row(facet, value, label, count, checked) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", name: facet, value, checked });
  const figure = Object.assign(document.createElement("span"), { className: "count", textContent: count });
  const made = document.createElement("label");
  made.append(box, label, " ", figure);
  return made;
}

function showFacet(facet, chosen, counts, options) {
  const group = document.querySelector(`fieldset[name=${facet}]`);
  const finder = group.querySelector("input[type=text]");
  const holdsTyped = holding(finder.value);
  const count = (value) => counts.get(value) ?? 0;
  const label = (value) => options.get(value)?.label || value;
  const isWanted = (value) => !finder.value || holdsTyped(runTogether(label(value)));
  // A venue signs each review with a name of its own, by which nobody would filter. An alias has no label.
  const isUseful = (value) => options.get(value).label && (facet !== "reviewer" || options.get(value).papers > 1);
  const byCount = (one, other) => count(other) - count(one) || (one < other ? -1 : 1);
  // A verdict's count stands beside that of all its papers, so that two verdicts can be compared, even where one has none.
  const isCompared = facet === "verdict" && [...options].some(([value, { papers }]) => count(value) < papers);
  const figure = (value) =>
    isCompared ? gettext("%(part)s of %(whole)s", { part: number(count(value)), whole: number(options.get(value)?.papers ?? 0) }) : number(count(value));
  const offered = [...(isCompared ? options : counts).keys()].filter(isUseful).filter(isWanted).sort(byCount).slice(0, MOST_OPTIONS);
  const values = [...new Set([...offered, ...chosen])].sort(byCount);

  const focused = group.contains(document.activeElement) && document.activeElement.type === "checkbox" && document.activeElement.value;
  const rows = values.map((value) => row(facet, value, label(value), figure(value), chosen.includes(value)));
  group.querySelector(".options").replaceChildren(...rows);
  rows[values.indexOf(focused)]?.firstChild.focus();
  finder.hidden = facet !== "keyword" && [...options.keys()].filter(isUseful).length <= MOST_OPTIONS;
  const isOnlyReviewer = facet === "reviewer" && options.size === 1 && !chosen.length;
  group.hidden = isOnlyReviewer || (values.length === 0 && !finder.value);
}

export function showFilters({ filters, counts, options }) {
  for (const facet of FACETS) showFacet(facet, filters[facet], counts[facet], options[facet]);
  const active = Object.values(filters).flat().length;
  say(document.querySelector(".filters summary .count"), active ? ngettext("(%(num)s chosen)", "(%(num)s chosen)", active) : "");
}
