// On a poem's page that has no Remix Mode: says when it has one, and why a link shows no remix.

import { whileScoring } from "./arrivals.js";
import { element, find } from "./elements.js";

if (/^#remix(=|&w=)/.test(location.hash)) {
  find("#link-notice").hidden = false;
  find("#link-notice").textContent = document.querySelector("[data-scoring]")
    ? "This link holds a reader’s remix, which has to wait until the poem’s words are scored. This is the poem as published."
    : "This link holds a reader’s remix, but its words are not on offer now. This is the poem as published.";
}
whileScoring((page) => {
  if (!page.querySelector("#remix-document")) return "nothing";
  // The page is never reloaded under someone who is reading it.
  const button = element("button", { type: "button" }, "Open Remix Mode");
  button.addEventListener("click", () => {
    if (!location.hash.startsWith("#remix")) history.replaceState(null, "", `${location.href.split("#")[0]}#remix`);
    location.reload();
  });
  find("#remix-state").replaceChildren("There are words to try now. ", button);
  return "enough";
});
