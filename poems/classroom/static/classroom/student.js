// A student's page saves answers as they are typed, and follows what the teacher reveals.

import { element, find } from "../poems/elements.js";
import { Outbox } from "./outbox.js";
import { redraw } from "./redraw.js";
import { moveTo, showRemix, watchRemix } from "./remixing.js";

const SAVE_AFTER = 700;
const LOOK_EVERY = 4000;

const sheet = find("#sheet", HTMLFormElement);
const address = sheet.dataset.answers ?? "";
const student = find("[name=student]", HTMLInputElement).value;
const outbox = new Outbox(`${address}${student}`);

let serial = Number(sheet.dataset.serial);
let isBusy = false;
let isStale = false;
let wantsFocus = false;
let timer = 0;
let dueAt = Infinity;

/** @param {string} url @param {URLSearchParams} [body] */
const ask = (url, body) => fetch(url, { method: body ? "POST" : "GET", body, signal: AbortSignal.timeout(15000) });

/** @param {string} text @param {boolean} isTrouble */
function say(text, isTrouble = false) {
  const saving = find("#saving");
  if (saving.textContent !== text) saving.textContent = text;
  saving.classList.toggle("trouble", isTrouble);
}

/** Talk to the site within `delay`, unless that is due sooner already. @param {number} delay */
function syncWithin(delay) {
  if (performance.now() + delay >= dueAt) return;
  dueAt = performance.now() + delay;
  clearTimeout(timer);
  timer = setTimeout(sync, delay);
}

async function sync() {
  dueAt = Infinity;
  if (isBusy) return;
  isBusy = true;
  // Spread out, so that a whole school does not ask in the same moment.
  let pause = LOOK_EVERY * (0.75 + Math.random() / 2);
  try {
    if (outbox.isEmpty) await look();
    else if ((await save()) && !outbox.isEmpty) pause = SAVE_AFTER;
    if (isStale) await refresh();
  } catch {
    if (!outbox.isEmpty) say("Not sent yet. It is kept here until you are back online.", true);
  }
  isBusy = false;
  syncWithin(pause);
}

async function look() {
  if (!document.hidden) await newsIn(await ask(`${address}?student=${student}`));
}

/** @returns {Promise<boolean>} Whether the site is taking answers. */
async function save() {
  const sent = { ...outbox.answers };
  const csrfmiddlewaretoken = find("#sheet [name=csrfmiddlewaretoken]", HTMLInputElement).value;
  const reply = await ask(address, new URLSearchParams({ ...sent, student, serial: String(serial + 1), csrfmiddlewaretoken }));
  if (reply.status === 403) await refresh(); // For a new CSRF token.
  const news = await newsIn(reply);
  if (reply.status === 409) {
    serial = news.serial; // A reply was lost, or another tab has saved since.
    return true;
  }
  if (!reply.ok) {
    say(`Not saved. ${news.error ?? ""}`, true);
    return false;
  }
  serial += 1;
  outbox.confirm(sent);
  /** @type {string[]} */
  const refusals = Object.values(news.refused);
  find("#refusals").replaceChildren(...refusals.map((text) => element("p", { class: "notice" }, text)));
  isStale ||= refusals.length > 0 || "pass" in sent || "hand-in" in sent;
  if (outbox.isEmpty) say(refusals.length ? "" : "Saved");
  return true;
}

/** @param {Response} reply */
async function newsIn(reply) {
  if (reply.status === 410) {
    outbox.clear();
    location.reload();
  }
  const news = await reply.json();
  isStale ||= "version" in news && String(news.version) !== sheet.dataset.version;
  return news;
}

async function refresh() {
  const notices = () => [...sheet.querySelectorAll("#revealed li, #closed")].map((each) => each.textContent);
  const before = notices();
  const reply = await ask(sheet.action);
  if (!reply.ok || !redraw(sheet, await reply.text())) return;
  isStale = false;
  restoreUnsent();
  find("#news").textContent = notices().filter((each) => !before.includes(each)).join(" ");
  if (wantsFocus) {
    const next = sheet.querySelector("#pass") ? ".guess" : "textarea, #hand-in";
    const target = sheet.querySelector("#handed-in") ?? sheet.querySelector(next);
    if (target instanceof HTMLElement && !find("#refusals").textContent) target.focus();
    wantsFocus = false;
  }
}

/** @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field */
function isEdited(field) {
  if (field instanceof HTMLSelectElement) return field.value !== (field.querySelector("[selected]")?.getAttribute("value") ?? "");
  if (field instanceof HTMLInputElement && field.type === "radio") return field.checked && !field.defaultChecked;
  return field.value !== field.defaultValue;
}

function restoreUnsent() {
  for (const [name, text] of Object.entries(outbox.answers)) {
    const field = sheet.elements.namedItem(name);
    if (field instanceof HTMLInputElement && field.type === "radio") field.checked = true;
    else if (field && "value" in field && !(field instanceof HTMLButtonElement) && field.value !== text) field.value = text;
  }
  showRemix();
}

/** The two go together, so that a word never lands in a place that it was not meant for. */
function putRemix() {
  for (const field of sheet.querySelectorAll("input")) {
    if ((field.checked && field.name === "place") || field.name === "word") outbox.put(field.name, field.value);
  }
}

sheet.addEventListener("input", ({ target }) => {
  const { name, value } = /** @type {HTMLInputElement} */ (target);
  // A stray tap on the poem changes no answer until a word is typed for the new place.
  if (name === "place" && !moveTo(value)) return;
  if (["place", "word"].includes(name)) putRemix();
  else outbox.put(name, value);
  if (!find("#saving").classList.contains("trouble")) say("Saving…");
  syncWithin(SAVE_AFTER);
});

sheet.addEventListener("submit", (event) => {
  event.preventDefault();
  const isEnter = event.submitter?.id === "enter";
  const button = isEnter ? sheet.querySelector("#pass") : event.submitter;
  if (button instanceof HTMLButtonElement) {
    const isBlank = button.name === "pass" && new FormData(sheet).get(`gap-${button.value}`)?.toString().trim() === "";
    if (isBlank && !confirm("Read on without a guess? You cannot come back to this gap.")) return;
    putRemix();
    outbox.put(button.name, button.value);
    wantsFocus = true;
    syncWithin(0);
  } else {
    const fields = [...sheet.querySelectorAll(".guess, #word, textarea, #hand-in")];
    const next = fields[fields.findIndex((each) => each === document.activeElement) + 1];
    if (next instanceof HTMLElement) next.focus();
  }
});

find("#leave").addEventListener("submit", () => outbox.clear());
addEventListener("online", () => syncWithin(0));
document.addEventListener("visibilitychange", () => syncWithin(0));

watchRemix(sheet);
// On a slow connection, a student may have begun before this script arrived.
for (const field of [...sheet.querySelectorAll("input"), ...sheet.querySelectorAll("textarea"), ...sheet.querySelectorAll("select")]) {
  if (isEdited(field)) field.dispatchEvent(new Event("input", { bubbles: true }));
}
restoreUnsent();
syncWithin(outbox.isEmpty ? LOOK_EVERY : 0);
