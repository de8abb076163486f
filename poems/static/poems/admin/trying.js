// Choosing a word or phrase of a draft, and having other words weighed in its place.

import { find } from "../elements.js";
import { askAdmin, pause } from "./requests.js";

/** @typedef {{trial?: string, error?: string, waiting?: string, html?: string}} News */

const PAUSE = 200;
// The arrow keys pass over many words on their way to one.
const SETTLING = 300;

const poem = find(".steering__poem");
const form = find("#weigh", HTMLFormElement);
const tried = find("#tried", HTMLTextAreaElement);
const words = [...poem.querySelectorAll("input")];
let [first, last] = [-1, -1];
let turn = 0;

/** The words from one to another, with what lies between them. @param {number} from @param {number} to */
function stretches(from, to) {
  const all = [...poem.children];
  const [start, end] = [from, to].map((at) => all.findIndex((each) => each.contains(words[at])));
  return all.slice(start, end + 1);
}

/** @param {number} from @param {number} to */
const textOf = (from, to) => stretches(from, to).map((each) => each.textContent).join("");

/** @param {number} from @param {number} to */
const isOneLine = (from, to) => to < words.length && !textOf(from, to).includes("\n");

/** @param {number} from @param {number} to */
function choose(from, to) {
  if (from !== first) tried.value = "";
  [first, last] = [from, to];
  const chosen = stretches(from, to);
  for (const each of poem.children) each.classList.toggle("picked", chosen.includes(each));
  find("#chosen").textContent = textOf(from, to);
  find("#lengthen").hidden = !isOneLine(from, to + 1);
  find("#weighed").replaceChildren();
  form.hidden = false;
  weigh(SETTLING);
}

async function weigh(delay = 0) {
  const mine = (turn += 1);
  find("#weighing").textContent = "Weighing…";
  await pause(delay);
  const body = new FormData(form);
  body.set("start", words[first].value);
  body.set("end", words[last].dataset.end ?? "");
  try {
    let trial = "";
    while (mine === turn) {
      /** @type {News} */
      const news = await (trial ? askAdmin(`?trial=${trial}`) : askAdmin(location.pathname, body));
      if (mine !== turn) return;
      show(news);
      if (!news.waiting) return;
      trial = news.trial ?? "";
      await pause(PAUSE);
    }
  } catch {
    find("#weighing").textContent = "The site is not answering. Try again in a moment.";
  }
}

/** @param {News} news */
function show({ error, waiting, html = "" }) {
  const said = error || waiting || "";
  if (find("#weighing").textContent !== said) find("#weighing").textContent = said;
  const fresh = new DOMParser().parseFromString(html, "text/html").body;
  const frame = find("#weighed");
  // While the next words are being weighed, the last table stays.
  if (fresh.childElementCount || !waiting) {
    if (fresh.textContent !== frame.textContent) frame.replaceChildren(...fresh.childNodes);
    else frame.querySelector("[name=trial]")?.replaceWith(fresh.querySelector("[name=trial]") ?? "");
  }
  frame.inert = Boolean(waiting) && !html.trim();
}

poem.addEventListener("click", (event) => {
  const label = event.target instanceof Element && event.target.closest("label");
  const at = words.findIndex((word) => label && label.contains(word));
  if (!event.shiftKey || first < 0 || at < 0) return;
  event.preventDefault();
  getSelection()?.removeAllRanges();
  const [from, to] = [Math.min(first, at), Math.max(first, at)];
  if (isOneLine(from, to)) choose(from, to);
  else find("#weighing").textContent = "A phrase must lie within one line.";
});
// A click on the chosen word changes no radio button, but does end a phrase.
for (const [at, word] of words.entries()) word.addEventListener("click", (event) => event.shiftKey || choose(at, at));
find("#lengthen").addEventListener("click", () => choose(first, last + 1));
tried.addEventListener("keyup", (event) => event.key === "Enter" && weigh());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  weigh();
});

// An offer reloads the page, and the writer may have more to offer from the same list.
const kept = `trying ${location.pathname} ${new FormData(form).get("checksum")}`;
find("#weighed").addEventListener("submit", ({ submitter }) => {
  if (submitter?.getAttribute("name") === "offer") sessionStorage.setItem(kept, JSON.stringify([first, last, tried.value]));
});
const before = sessionStorage.getItem(kept);
if (before) {
  sessionStorage.removeItem(kept);
  [first, last, tried.value] = JSON.parse(before);
  words[first].checked = true;
  choose(first, last);
}
