// On the home page: a featured poem says how its scoring stands, until it can be played.

import { whileScoring } from "./arrivals.js";

whileScoring((page) => {
  const later = page.querySelectorAll(".featured > .also");
  document.querySelectorAll(".featured > .also").forEach((note, at) => {
    if (note.textContent !== (later[at]?.textContent ?? "")) note.replaceChildren(...(later[at]?.childNodes ?? []));
  });
  return "nothing";
});
