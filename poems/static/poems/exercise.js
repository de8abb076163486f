// The close-reading exercise.

import { enable, find, onClick } from "./elements.js";
import { loadNotes, setPrintedNotes, storeNotes } from "./notes.js";
import { listed, originOf, quoted } from "./wording.js";

const TRIED = "The alternative tried";

/** @param {import("./remix.js").Remix} remix */
export function offerExercise(remix) {
  const fields = [...find("#exercise").querySelectorAll("textarea")];
  const stored = loadNotes();
  // The exercise ends with the poet's words restored, so the notes keep what was tried.
  let tried = stored[TRIED] ?? "";

  function notes() {
    const entries = fields.map((field) => [field.dataset.heading ?? "", field.value]);
    entries.splice(1, 0, [TRIED, fields[1].value ? tried : ""]);
    return Object.fromEntries(entries);
  }

  function show() {
    find("#tried").textContent = notes()[TRIED] && `About ${tried}.`;
    setPrintedNotes(remix.active ? notes() : {});
  }

  for (const field of fields) {
    field.value = stored[field.dataset.heading ?? ""] ?? "";
    field.addEventListener("input", () => {
      if (field === fields[1]) tried = describe(remix) || tried;
      if (!storeNotes(notes())) {
        find("#notes-kept").textContent = "This browser will not keep your notes. Print them before you leave.";
      }
      show();
    });
  }
  onClick("#exercise-restore", () => remix.restore());
  remix.watch(() => {
    enable("#exercise-restore", remix.substituted.length > 0);
    show();
  });
}

/** @param {import("./remix.js").Remix} remix */
function describe(remix) {
  return listed(
    remix.substituted.map(({ menu, index, published, line }) => {
      const option = menu.options[remix.choices[index]];
      return `${quoted(option.text)} (${originOf(option)}) for ${quoted(published)} in line ${line}`;
    }),
  );
}
