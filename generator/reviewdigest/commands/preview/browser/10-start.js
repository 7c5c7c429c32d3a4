// The preview server joins the scripts of this folder into one function, and adds it to each page that it sends.
// None of them is ever part of a built site.
const { src, dataset } = document.currentScript;

/** What the server last said of the desk: its `key`, its `secret` and the `bar` of bar.py. Null if it has no records. */
let desk = JSON.parse(dataset.state);
/** A decision is about the draft as this page shows it, whatever has been saved since. */
const shownMark = desk?.bar.subject?.mark;
/** From sending an act until the next page is there, so that nothing is done twice. */
let isBusy = false;

/** An element. A child that is a string stays text, and one that is false or empty is left out. */
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value || value === "") element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** The second click of a double click does nothing, even if it lands on the next page. */
function button(action, label, act, attributes = {}) {
  const click = (event) => event.detail < 2 && !isBusy && act(event);
  return make("button", { type: "button", "data-action": action, click, ...attributes }, label);
}

const addressOf = (page) => dataset.base + page;
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** "major_comments[0].comment" reads as "major comments 1". */
function fieldName(field) {
  const own = field.replace(/^papers\.("[^"]*"|[\w-]+)\./, "").replace(/\.(comment|text)$/, "");
  return own.replace(/\[(\d+)\]/g, (_, place) => ` ${Number(place) + 1}`).replaceAll("_", " ").replaceAll(".", ", ");
}

/** What outlasts a reload of this tab. If the browser allows no storage, nothing does. */
const kept = {
  get(name) {
    try {
      return JSON.parse(sessionStorage.getItem(`reviewdigest:desk:${name}`));
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      sessionStorage.setItem(`reviewdigest:desk:${name}`, JSON.stringify(value));
    } catch {
      // The words are still in their form.
    }
  },
};

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Sends an `Order` of desk.py. The answer has `refused` if nothing was done. */
async function send(order) {
  const headers = { "Content-Type": "application/json", "X-Desk-Secret": desk.secret };
  const body = JSON.stringify({ once: newId(), ...order });
  try {
    const reply = await fetch(new URL("desk", src), { method: "POST", headers, body });
    return await reply.json();
  } catch {
    return { refused: "The preview does not answer. Start it again with reviewdigest serve, and then try again." };
  }
}

/** Carries out an act, and shows the page that follows from it. Gives the reason if it was refused. */
async function act(order, onDone = () => {}) {
  isBusy = true;
  const slow = setTimeout(() => say("Waiting for the build, or for a running add…"), 1500);
  const answer = await send(order);
  clearTimeout(slow);
  if (answer.refused) {
    isBusy = false;
    say("");
    return answer.refused;
  }
  onDone();
  if (answer.page) location.assign(addressOf(answer.page));
  else location.reload();
}

async function actFromBar(order) {
  if (needsAttention()) return;
  const refusal = await act(order);
  if (refusal) say(refusal, true);
}

addEventListener("pageshow", () => (isBusy = false)); // the Back button brings a page back as it was left
