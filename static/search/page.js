// The search page. The address holds the search and the history holds the reader's place, so Back and sharing work.

import { cardFor } from "./cards.js";
import { applyFilters, FACETS } from "./catalogue.js";
import { showFilters } from "./filters.js";
import { find } from "./find.js";
import { withIndex } from "./index.js";

const PAGE_SIZE = 20;
const TYPING_PAUSE = 180;
const SCROLLING_PAUSE = 150;
const LONG_WAIT = 400;

const $ = (selector) => document.querySelector(selector);
const form = $(".search form");
const status = $(".search .tally");

let latest; // the request under way; an older one that finishes later is dropped
let onShow; // the answer whose cards are on the page
let typing;
let scrolling;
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
  if (address.href !== location.href) {
    keepPlace();
    history[isTyping && isMidQuery ? "replaceState" : "pushState"](null, "", address);
    isMidQuery = isTyping;
  } else if (onShow || latest) return;
  search(PAGE_SIZE);
}

function keepPlace() {
  clearTimeout(scrolling);
  if (!latest && onShow) history.replaceState({ shown: onShow.cards.length, top: scrollY, areFiltersOpen: $(".filters").open }, "");
}

async function answer(index, { query, sort, filters }, shown) {
  const { terms, held, papers } = await find(index, query);
  const isRanked = terms.length > 0 && sort === "relevance";
  const found = new Set(papers);
  const { kept, counts } = applyFilters(isRanked ? papers : index.papers.filter((paper) => found.has(paper)), filters);
  const { options } = index;
  const cards = await Promise.all(kept.slice(0, shown).map(async (paper) => cardFor(paper, await index.card(paper), options, terms)));
  return { cards, total: kept.length, asked: terms.length, held, isRanked, filters, counts, options };
}

function tally({ total, isRanked }) {
  if (!total) return "No review matches";
  const reviews = `${total.toLocaleString("en")} ${total === 1 ? "review" : "reviews"}`;
  return `${reviews}, ${isRanked ? "best match first" : "newest first"}`;
}

/** Shows the first `shown` results, and tells whether it did. If that fails, the answer `toKeep` stays on the page. */
async function search(shown, toKeep) {
  const request = (latest = {});
  const state = readState();
  const waiting = setTimeout(() => request === latest && (status.textContent = "Searching…"), LONG_WAIT);
  const answered = await withIndex((index) => answer(index, state, shown)).catch(console.error);
  clearTimeout(waiting);
  if (request !== latest) return false;
  latest = undefined;
  onShow = answered ?? toKeep;
  status.textContent = answered ? tally(answered) : "A request for the search index failed";
  const isPartial = onShow?.total > 0 && onShow.held < onShow.asked;
  $("#partly").textContent = isPartial ? `No review has all of your words. Showing those with the most: ${onShow.held} of ${onShow.asked}.` : "";
  $("#partly").hidden = !isPartial;
  $("#cards").replaceChildren(...(onShow?.cards ?? []));
  $("#nothing").hidden = onShow?.total !== 0;
  $("#broken").hidden = Boolean(answered);
  $("#again").hidden = Boolean(onShow);
  $("#more").hidden = !onShow || onShow.cards.length === onShow.total;
  if (answered) showFilters(answered);
  return Boolean(answered);
}

async function showMore() {
  if (latest) return;
  const before = onShow.cards.length;
  if (!(await search(before + PAGE_SIZE, onShow))) return;
  onShow.cards[before]?.querySelector("h3 a").focus();
  keepPlace();
}

function toggleFilter({ name, value, checked }) {
  const others = readState().filters[name].filter((chosen) => chosen !== value);
  changeState((address) => {
    address.delete(name);
    for (const chosen of checked ? [...others, value] : others) address.append(name, chosen);
  });
}

async function showAddress() {
  const { query, sort } = readState();
  const place = history.state;
  clearTimeout(typing);
  form.elements.q.value = query;
  form.elements.sort.value = sort;
  isMidQuery = false;
  if (place) $(".filters").open = place.areFiltersOpen;
  if ((await search(Math.max(PAGE_SIZE, place?.shown ?? 0))) && place) scrollTo({ top: place.top, behavior: "instant" });
}

form.addEventListener("input", ({ target }) => {
  if (target === form.elements.q) {
    clearTimeout(typing);
    typing = setTimeout(() => changeState(null, true), TYPING_PAUSE);
  } else if (target.type === "text" && onShow) showFilters(onShow);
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
$("#more").addEventListener("click", showMore);
$("#again").addEventListener("click", showAddress);
$("#cards").addEventListener("click", keepPlace);
addEventListener("popstate", showAddress);
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(keepPlace, SCROLLING_PAUSE);
});

$(".filters").open = matchMedia("(min-width: 60rem)").matches;
if (!location.search && !history.state) form.elements.q.focus();
if (form.elements.q.value && !location.search) changeState(null, true); // typed before this script arrived
else showAddress();
