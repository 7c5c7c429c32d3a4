// The search page. The address holds the search and the history holds the reader's place, so Back and sharing work.

import { cardFor } from "./cards.js";
import { applyFilters, BY_SCORES, FACETS, newestFirst, optionsMeant, placesWithin } from "./catalogue.js";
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
  return { query: address.get("q") ?? "", sort, filters, inObjections: address.get("in") === "objections" };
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

/** For each reviewer, the papers in which their own objections hold all that was found there. */
function objectors({ papers, placesIn }, filters) {
  const counts = new Map();
  for (const paper of applyFilters(papers, { ...filters, reviewer: [] }).kept) {
    const found = placesIn(paper).filter((places) => places.length);
    for (const range of paper.objections) {
      if (range.reviewer && found.every((places) => placesWithin([range], places).length)) counts.set(range.reviewer, (counts.get(range.reviewer) ?? 0) + 1);
    }
  }
  return counts;
}

async function answer(index, { query, sort: wanted, filters: written, inObjections }, shown) {
  const filters = Object.fromEntries(FACETS.map((facet) => [facet, optionsMeant(written[facet], index.options[facet])]));
  const found = await find(inObjections ? index.ofObjections(filters.reviewer) : index, query);
  const sorts = scoreSorts(index);
  const sort = wanted in BY_SCORES && !(wanted in sorts) ? "relevance" : wanted;
  const order = sort === "relevance" && !found.sought ? "newest" : sort;
  const { kept, counts } = applyFilters(order in ORDERS ? [...found.papers].sort(ORDERS[order]) : found.papers, filters);
  if (inObjections) counts.reviewer = objectors(filters.reviewer.length ? await find(index.ofObjections([]), query) : found, filters);
  const cards = await Promise.all(kept.slice(0, shown).map((paper) => cardFor(paper, index, found)));
  const hasObjections = index.papers.some((paper) => paper.objections.length);
  return { cards, total: kept.length, found, sort, sorts, order, filters, counts, options: index.options, inObjections, hasObjections };
}

/** How the results fall short of the query as it was typed, in as many sentences as that takes. */
function shortfalls({ replaced, isWithoutLink, isScattered, held, sought }) {
  const said = replaced.map(([typed, other]) =>
    gettext("No review has “%(typed)s”, so “%(sought)s” was sought instead.", { typed: typed.words.join(" "), sought: other.words.join(" ") }),
  );
  if (isWithoutLink) said.push(gettext("The sentence was sought without its link."));
  if (isScattered) said.push(gettext("No review has this passage. Showing those with the most of its words."));
  else if (held < sought) said.push(gettext("No review has all of your words. Showing those with the most: %(held)s of %(sought)s.", { held, sought }));
  return said;
}

function showShortfalls({ found, total, inObjections }) {
  const said = found && total ? shortfalls(found) : [];
  if (inObjections && found.sought && (said.length || !total)) said.unshift(gettext("Only objections were searched."));
  $("#partly").replaceChildren(...said.flatMap((sentence) => [say(document.createElement("span"), sentence), " "]));
  $("#partly").hidden = !said.length;
  const isLacking = found && !inObjections && (found.held < found.sought || found.isScattered);
  $("#unsearched")?.toggleAttribute("hidden", !isLacking); // an editor's own search.html may lack it, and the switch
}

function showSwitch({ inObjections, hasObjections }) {
  if (!form.elements.in) return;
  form.elements.in.checked = inObjections;
  form.elements.in.closest("label").hidden = !inObjections && !hasObjections;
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
  showShortfalls(onShow ?? {});
  $("#cards").replaceChildren(...(onShow?.cards ?? []));
  $("#nothing").hidden = onShow?.total !== 0;
  $("#broken").hidden = Boolean(answered);
  $("#again").hidden = Boolean(onShow);
  $("#more").hidden = !onShow || onShow.cards.length === onShow.total;
  if (answered) {
    ({ options } = answered);
    showFilters(answered);
    showSorts(answered);
    showSwitch(answered);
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
  if (target.name === "in") changeState((address) => (target.checked ? address.set("in", target.value) : address.delete("in")));
  else if (target.type === "checkbox") toggleFilter(target);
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
