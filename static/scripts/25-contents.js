// A review's contents mark where the reader is.
{
  const entries = [...document.querySelectorAll(".contents a")]
    .map((link) => ({ link, part: document.getElementById(link.hash.slice(1)) }))
    .filter(({ part }) => part);
  const label = document.querySelector(".to-contents [aria-hidden]");

  function markPlace() {
    const line = 72;
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    const top = ({ part }) => part.getBoundingClientRect().top;
    // Folds are short, so several can be near the top: the one that the reader asked for wins.
    const asked = entries.find((entry) => entry.link.hash === location.hash && top(entry) >= 0 && top(entry) < (atEnd ? innerHeight : line));
    const here = asked ?? (atEnd ? entries.at(-1) : entries.findLast((entry) => top(entry) < line));
    for (const { link } of entries) {
      if (link === here?.link) link.setAttribute("aria-current", "location");
      else link.removeAttribute("aria-current");
    }
    if (label) label.textContent = here?.link.textContent ?? "";
  }

  if (entries.length) {
    for (const change of ["scroll", "hashchange", "load"]) addEventListener(change, markPlace, { passive: true });
  }
}
