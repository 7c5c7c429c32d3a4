// The reader's list, kept in their own browser. Sites that share a host each have their own.
{
  const key = `reviewdigest:saved:${reviewdigest.root.pathname}`;

  function read() {
    try {
      return JSON.parse(localStorage.getItem(key)).filter((id) => typeof id === "string");
    } catch {
      return []; // nothing is stored yet, or the browser allows no storage
    }
  }

  /** False if the browser would not keep it. */
  function write(ids) {
    try {
      localStorage.setItem(key, JSON.stringify([...new Set(ids)]));
      return true;
    } catch {
      return false;
    }
  }

  const buttons = document.querySelectorAll("button[data-save]");

  function show() {
    for (const button of buttons) {
      const saved = read().includes(button.dataset.save);
      button.setAttribute("aria-pressed", saved);
      say(button, saved ? gettext("Saved") : gettext("Save"));
    }
  }

  for (const button of buttons) {
    button.addEventListener("click", () => {
      const id = button.dataset.save;
      const ids = read();
      if (write(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id])) show();
      else say(button, gettext("This browser blocks saving."));
    });
  }
  for (const change of ["storage", "pageshow"]) addEventListener(change, show);
  show();
  reviewdigest.saved = { read, write };
}
