// The search page. The address holds the search and the history holds the reader's place, so Back and sharing work.

import { cardFor } from "./cards.js";
import { applyFilters, BY_SCORES, FACETS, newestFirst, optionsMeant } from "./catalogue.js";
import { showFilters } from "./filters.js";
import { find } from "./find.js";
import { withIndex } from "./index.js";

const PAGE_SIZE = 20;
const TYPING_PAUSE = 180;
const SCROLLING_PAUSE = 150;
const LONG_WAIT = 400;
const ORDERS = { newest: newestFirst, ...BY_SCORES };
const TALLIES = {
  relevance: (count) => ngettext("%(num)s paper, best match first", "%(num)s papers, best match first", count),
  newest: (count) => ngettext("%(num)s paper, newest first", "%(num)s papers, newest first", count),
  gap: (count) => ngettext("%(num)s paper, widest gap in scores first", "%(num)s papers, widest gap in scores first", count),
  highest: (count) => ngettext("%(num)s paper, highest scores first", "%(num)s papers, highest scores first", count),
  lowest: (count) => ngettext("%(num)s paper, lowest scores first", "%(num)s papers, lowest scores first", count),
};

const $ = (selector) => document.querySelector(selector);
const form = $(".search form");
const status = $(".search .tally");

let latest; // the request under way; an older one that finishes later is dropped
let onShow; // the answer whose cards are on the page
let options; // those of the filters on the page
let typing;
let scrolling;
let isMidQuery = false;

function readState() {
  const address = new URLSearchParams(location.search);
  const filters = Object.fromEntries(FACETS.map((facet) => [facet, address.getAll(facet).filter(Boolean)]));
  const sort = Object.keys(ORDERS).find((name) => name === address.get("sort")) ?? "relevance";
  return { query: address.get("q") ?? "", sort, filters };
}

/** Typing one query makes one entry in the history, however many keys it takes. */
function changeState(change, isTyping = false) {
  const address = new URL(location);
  const set = (name, value) => (value ? address.searchParams.set(name, value) : address.searchParams.delete(name));
  clearTimeout(typing);
  set("q", form.elements.q.value.trim());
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

/** The sorts by scores that this site has a use for, each with its label. */
function scoreSorts({ papers }) {
  const gaps = papers.some((paper) => paper.gap !== null) && { gap: gettext("Widest gap") };
  const levels = papers.some((paper) => paper.level !== null) && { highest: gettext("Highest scores"), lowest: gettext("Lowest scores") };
  return { ...gaps, ...levels };
}

async function answer(index, { query, sort: wanted, filters: written }, shown) {
  const filters = Object.fromEntries(FACETS.map((facet) => [facet, optionsMeant(written[facet], index.options[facet])]));
  const found = await find(index, query);
  const { sought, held, papers } = found;
  const sorts = scoreSorts(index);
  const sort = wanted in BY_SCORES && !(wanted in sorts) ? "relevance" : wanted;
  const order = sort === "relevance" && !sought ? "newest" : sort;
  const { kept, counts } = applyFilters(order in ORDERS ? [...papers].sort(ORDERS[order]) : papers, filters);
  const cards = await Promise.all(kept.slice(0, shown).map((paper) => cardFor(paper, index, found)));
  return { cards, total: kept.length, sought, held, sort, sorts, order, filters, counts, options: index.options };
}

function showSorts({ sort, sorts }) {
  const select = form.elements.sort;
  for (const [value, label] of Object.entries(sorts)) {
    if (!select.querySelector(`[value=${value}]`)) select.append(say(new Option("", value), label));
  }
  select.value = sort;
}

function tally(answered) {
  if (!answered) return gettext("A request for the search index failed");
  return answered.total ? TALLIES[answered.order](answered.total) : gettext("No review matches");
}

/** Shows the first `shown` results, and tells whether it did. If that fails, the answer `toKeep` stays on the page. */
async function search(shown, toKeep) {
  const request = (latest = {});
  const state = readState();
  const waiting = setTimeout(() => request === latest && say(status, gettext("Searching…")), LONG_WAIT);
  const answered = await withIndex((index) => answer(index, state, shown)).catch(console.error);
  clearTimeout(waiting);
  if (request !== latest) return false;
  latest = undefined;
  onShow = answered ?? toKeep;
  say(status, tally(answered));
  const { total, held, sought } = onShow ?? {};
  const isPartial = total > 0 && held < sought;
  const partly = gettext("No review has all of your words. Showing those with the most: %(held)s of %(sought)s.", { held, sought });
  say($("#partly"), isPartial ? partly : "");
  $("#partly").hidden = !isPartial;
  $("#cards").replaceChildren(...(onShow?.cards ?? []));
  $("#nothing").hidden = total !== 0;
  $("#unsearched")?.toggleAttribute("hidden", !(held < sought)); // an editor's own search.html may lack it
  $("#broken").hidden = Boolean(answered);
  $("#again").hidden = Boolean(onShow);
  $("#more").hidden = !onShow || onShow.cards.length === onShow.total;
  if (answered) {
    ({ options } = answered);
    showFilters(answered);
    showSorts(answered);
  }
  reviewdigest.typeset();
  return Boolean(answered);
}

async function showMore() {
  if (latest) return;
  const before = onShow.cards.length;
  if (!(await search(before + PAGE_SIZE, onShow))) return;
  onShow.cards[before]?.querySelector("h3 a")?.focus();
  keepPlace();
}

function toggleFilter({ name, value, checked }) {
  const chosen = optionsMeant(readState().filters[name], options[name]);
  const others = chosen.filter((other) => other !== value);
  changeState((address) => {
    address.delete(name);
    for (const kept of checked ? [...others, value] : others) address.append(name, kept);
  });
}

async function showAddress() {
  const { query } = readState();
  const place = history.state;
  clearTimeout(typing);
  form.elements.q.value = query;
  isMidQuery = false;
  if (place) $(".filters").open = place.areFiltersOpen;
  if ((await search(Math.max(PAGE_SIZE, place?.shown ?? 0))) && place) scrollTo({ top: place.top, behavior: "instant" });
}

/** While an input method is composing, the box holds only the sound of a word. */
function onTyped({ target, isComposing }) {
  if (target === form.elements.q) clearTimeout(typing);
  if (isComposing) return;
  if (target === form.elements.q) typing = setTimeout(() => changeState(null, true), TYPING_PAUSE);
  else if (target.type === "text" && onShow) showFilters(onShow);
}

form.addEventListener("input", onTyped);
form.addEventListener("compositionend", onTyped);
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  changeState();
  isMidQuery = false;
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => {
  if (target.type === "checkbox") toggleFilter(target);
  else if (target.name === "sort") changeState((address) => (target.value in ORDERS ? address.set("sort", target.value) : address.delete("sort")));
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
