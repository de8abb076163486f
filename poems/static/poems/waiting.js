// On a poem's page that has no Remix Mode: says when scoring has ended, and why a link shows no remix.

import { element, find } from "./elements.js";

const FIRST_PAUSE = 2000;
const LONGEST_PAUSE = 15000;

/** @param {HTMLElement} note @param {number} pause */
async function ask(note, pause) {
  const reply = document.hidden ? null : await fetch("status/").then((response) => response.json()).catch(() => null);
  if (!reply || reply.state === "scoring") {
    setTimeout(() => ask(note, Math.min(LONGEST_PAUSE, pause * 1.1)), pause);
  } else if (reply.state === "ready") {
    // The page is never reloaded under someone who is reading it.
    const button = element("button", { type: "button" }, "Open Remix Mode");
    button.addEventListener("click", () => {
      if (!location.hash.startsWith("#remix")) location.hash = "remix";
      location.reload();
    });
    note.replaceChildren("Scoring is done. ", button);
  } else {
    note.textContent = reply.message;
  }
}

if (location.hash.startsWith("#remix=")) {
  find("#link-notice").hidden = false;
  find("#link-notice").textContent =
    "This link was made for a table that the poem no longer has, so this is the poem as published.";
}
const note = document.querySelector("[data-scoring]");
if (note instanceof HTMLElement) setTimeout(() => ask(note, FIRST_PAUSE), FIRST_PAUSE);
