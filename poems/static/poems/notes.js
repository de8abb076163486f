// A reader's close-reading notes: kept in this browser, never sent, and printed with the remix.

import { element, find } from "./elements.js";

/** @typedef {Record<string, string>} Notes Text by heading. */

const storageKey = () => `remixcms-notes ${find(".reading-room").dataset.poem}`;

/** @returns {Notes} */
export function loadNotes() {
  try {
    const stored = Object.entries(JSON.parse(localStorage.getItem(storageKey()) ?? "{}"));
    return Object.fromEntries(stored.filter(([, text]) => typeof text === "string"));
  } catch {
    return {};
  }
}

/** Whether the browser kept them. @param {Notes} notes */
export function storeNotes(notes) {
  try {
    localStorage.setItem(storageKey(), JSON.stringify(notes));
    return true;
  } catch {
    return false;
  }
}

/** @param {Notes} notes */
export function setPrintedNotes(notes) {
  const written = Object.entries(notes).filter(([, text]) => text.trim());
  const sheet = find("#printed-notes");
  sheet.hidden = !written.length;
  sheet.replaceChildren(
    element("h2", { class: "rubric" }, "The reader’s notes"),
    ...written.flatMap(([heading, text]) => [element("h3", {}, heading), element("p", { dir: "auto" }, text)]),
  );
}
