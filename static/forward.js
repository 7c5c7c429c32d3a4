// While a review is its paper's only current one, its permanent address leads on to the paper's page.
// That page puts the address back into the bar, and must be told if the reader is only coming back.
{
  const onward = new URL(document.querySelector("#onward").href + location.hash);
  if (location.protocol !== "file:") {
    onward.searchParams.set("from", location.pathname.split("/").pop());
    if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") onward.searchParams.set("again", "");
  }
  location.replace(onward);
}
