// The search page. Its whole state is the address, so Back and sharing work.

import { cardFor } from "./cards.js";
import { applyFilters, FACETS, loadCatalogue } from "./catalogue.js";
import { termsOf, WordIndex } from "./words.js";

const PAGE_SIZE = 20;
const MOST_OPTIONS = 12;
const TYPING_PAUSE = 180;

const $ = (selector) => document.querySelector(selector);
const form = $(".search form");
const folder = new URL("search/", location.href);
const ready = loadCatalogue(folder).then((catalogue) => ({ ...catalogue, index: new WordIndex(folder, catalogue) }));

let latest; // the search on show; an older one that finishes later is dropped
let typing;
let isMidQuery = false;

function readState() {
  const address = new URLSearchParams(location.search);
  const filters = Object.fromEntries(FACETS.map((facet) => [facet, address.getAll(facet).filter(Boolean).map((value) => value.toLowerCase())]));
  return { query: address.get("q") ?? "", sort: address.get("sort") === "newest" ? "newest" : "relevance", filters };
}

/** Typing one query makes one entry in the history, however many keys it takes. */
function changeState(change, isTyping = false) {
  const address = new URL(location);
  const set = (name, value) => (value ? address.searchParams.set(name, value) : address.searchParams.delete(name));
  clearTimeout(typing);
  set("q", form.elements.q.value.trim());
  set("sort", form.elements.sort.value === "newest" ? "newest" : "");
  change?.(address.searchParams);
  if (address.href === location.href) return;
  history[isTyping && isMidQuery ? "replaceState" : "pushState"](null, "", address);
  isMidQuery = isTyping;
  search();
}

async function search() {
  const { query, sort, filters } = readState();
  const run = (latest = { filters, shown: 0 });
  try {
    const { papers, options, index } = await ready;
    const terms = termsOf(query);
    const hits = await index.find(terms);
    const { kept, counts } = applyFilters(papers.filter((paper) => hits.has(paper)), filters);
    const byRelevance = (one, other) => other.prominence - one.prominence || other.score - one.score;
    if (terms.length && sort === "relevance") kept.sort((one, other) => byRelevance(hits.get(one), hits.get(other)));
    Object.assign(run, { hits, kept, counts, options });
    const cards = await nextCards(run);
    if (run !== latest) return;
    $("#cards").replaceChildren(...cards);
    const tally = `${kept.length.toLocaleString("en")} ${kept.length === 1 ? "review" : "reviews"}`;
    const order = terms.length && sort === "relevance" ? "best match first" : "newest first";
    $("[role=status]").textContent = kept.length ? `${tally}, ${order}` : "No review matches";
    $("#nothing").hidden = kept.length > 0;
    $("#broken").hidden = true;
    $("#more").hidden = run.shown >= kept.length;
    FACETS.forEach(showOptions);
  } catch (fault) {
    console.error(fault);
    $("[role=status]").textContent = "The index could not be loaded";
    $("#broken").hidden = false;
  }
}

function nextCards(run) {
  const papers = run.kept.slice(run.shown, (run.shown += PAGE_SIZE));
  return Promise.all(papers.map((paper) => cardFor(paper, run.hits.get(paper), run.options.verdict.get(paper.verdict[0]))));
}

async function showMore() {
  const run = latest;
  if (!run.kept) return;
  const cards = await nextCards(run);
  if (run !== latest) return;
  $("#cards").append(...cards);
  $("#more").hidden = run.shown >= run.kept.length;
  cards[0]?.querySelector("a").focus();
}

function showOptions(facet) {
  const { filters, counts, options } = latest;
  if (!counts) return;
  const chosen = filters[facet];
  const count = (value) => counts[facet].get(value) ?? 0;
  const label = (value) => options[facet].get(value)?.label ?? value;
  const wanted = facet === "keyword" ? $("#find-keyword").value.trim().toLowerCase() : "";
  const offered = [...counts[facet].keys()].filter((value) => label(value).toLowerCase().includes(wanted));
  const byCount = (one, other) => count(other) - count(one) || (one < other ? -1 : 1);
  const values = [...new Set([...offered.sort(byCount).slice(0, MOST_OPTIONS), ...chosen])].sort(byCount);

  const group = $(`fieldset[name=${facet}]`);
  const focused = group.contains(document.activeElement) && document.activeElement.type === "checkbox" && document.activeElement.value;
  const rows = values.map((value) => {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", name: facet, value, checked: chosen.includes(value) });
    const figure = Object.assign(document.createElement("span"), { className: "count", textContent: count(value).toLocaleString("en") });
    const row = document.createElement("label");
    row.append(box, label(value), " ", figure);
    return row;
  });
  group.querySelector(".options").replaceChildren(...rows);
  group.hidden = values.length === 0 && !wanted;
  rows[values.indexOf(focused)]?.firstChild.focus();
  const active = Object.values(filters).flat().length;
  $(".filters summary .count").textContent = active ? `(${active} chosen)` : "";
}

function toggleFilter({ name, value, checked }) {
  const others = readState().filters[name].filter((chosen) => chosen !== value);
  changeState((address) => {
    address.delete(name);
    for (const chosen of checked ? [...others, value] : others) address.append(name, chosen);
  });
}

function showAddress() {
  const { query, sort } = readState();
  form.elements.q.value = query;
  form.elements.sort.value = sort;
  isMidQuery = false;
  search();
}

form.elements.q.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => changeState(null, true), TYPING_PAUSE);
});
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  changeState();
  isMidQuery = false;
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => {
  if (target.type === "checkbox") toggleFilter(target);
  else if (target.name === "sort") changeState();
});
$("#find-keyword").addEventListener("input", () => showOptions("keyword"));
$("#more").addEventListener("click", showMore);
addEventListener("popstate", showAddress);

$(".filters").open = matchMedia("(min-width: 60rem)").matches;
if (form.elements.q.value && !location.search) changeState(null, true); // typed before this script arrived
else showAddress();
if (!location.search) form.elements.q.focus();
