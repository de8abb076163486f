// Save, Print, Download and the embed code. Each keeps the reading that is on the page.

import { writeAddress, writeChoices } from "./address.js";
import { element, find, onClick } from "./elements.js";
import { markAsOwn } from "./notes.js";

/** @param {import("./remix.js").Remix} remix */
export function offerKeeping(remix) {
  onClick("#print", () => window.print());
  remix.watch(() => linkToReading(writeAddress(remix)));
  if (document.querySelector("#save")) offerSaving(remix);
  if (document.querySelector("#copy-link")) offerWithoutServer(remix);
}

/** @param {string} fragment */
function linkToReading(fragment) {
  const download = document.querySelector("#download");
  if (download instanceof HTMLAnchorElement) download.search = String(new URLSearchParams({ reading: fragment }));
  const source = document.querySelector("#published-at");
  if (source instanceof HTMLAnchorElement) source.hash = fragment;
  const code = document.querySelector("#embed-code");
  if (code instanceof HTMLTextAreaElement) {
    code.value = code.defaultValue.replace('embed/"', `embed/${fragment.replaceAll("&", "&amp;")}"`);
  }
}

/** @param {import("./remix.js").Remix} remix */
function offerSaving(remix) {
  const result = find("#saved");
  /** Each reading is saved once, however often the button is pressed. @type {Map<string, Promise<string>>} */
  const saves = new Map();
  // New menus leave a saved remix's address standing, but outdate a refusal.
  remix.addEventListener("change", () => (remix.cause === "arrival" && result.querySelector("a")) || result.replaceChildren());
  const written = () => String(new URLSearchParams({ checksum: remix.checksum, words: writeChoices(remix).join("\n") }));
  onClick("#save", async () => {
    const choices = written();
    const saving = saves.get(choices) ?? save(choices);
    saves.set(choices, saving);
    result.textContent = "Saving…";
    try {
      const address = new URL(await saving, location.href).href;
      markAsOwn(address);
      if (choices === written()) result.replaceChildren("Saved at ", element("a", { href: address }, address));
    } catch (error) {
      saves.delete(choices);
      result.textContent = error instanceof Refusal ? error.message : "The remix could not be saved. Try again in a moment.";
    }
  });
}

/** On a static site the link stands in for Save, and the browser puts the reading into the download.
 * @param {import("./remix.js").Remix} remix */
function offerWithoutServer(remix) {
  const result = find("#saved");
  remix.addEventListener("change", () => result.replaceChildren());
  onClick("#copy-link", async () => {
    const address = location.origin + location.pathname + writeAddress(remix);
    const link = element("a", { href: address }, address);
    try {
      await navigator.clipboard.writeText(address);
      result.replaceChildren("Copied: ", link);
    } catch {
      // Without HTTPS, or without leave, there is no clipboard.
      result.replaceChildren("Copy this link: ", link);
    }
  });
  const download = document.querySelector("#download");
  if (!(download instanceof HTMLAnchorElement)) return;
  download.addEventListener("click", async (event) => {
    event.preventDefault();
    const reply = await fetch(download.pathname).catch(() => null);
    if (!reply?.ok) return result.replaceChildren("The file could not be fetched. Try again in a moment.");
    const opening = `<div data-opens-at="${writeAddress(remix).replaceAll("&", "&amp;")}" class="reading-room"`;
    const page = (await reply.text()).replace('<div class="reading-room"', () => opening);
    const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
    element("a", { href, download: decodeURIComponent(download.pathname.replace(/.*\//, "")) }).click();
  });
}

class Refusal extends Error {}

/** @param {string} choices @returns {Promise<string>} */
async function save(choices) {
  const { csrf_token: token } = await (await fetch("save/")).json();
  const body = new URLSearchParams(choices);
  body.set("csrfmiddlewaretoken", token);
  const reply = await (await fetch("save/", { method: "POST", body })).json();
  if (reply.error) throw new Refusal(reply.error);
  return reply.url;
}
