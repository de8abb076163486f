// In a close reading, the student's word stands in the poem as they type it.

import { element, find } from "../poems/elements.js";

/** @type {Map<string, string>} */
const typedAt = new Map();
let chosen = "";

/**
 * Give the box what was last typed for the place that has been chosen.
 * @param {string} place
 * @returns {string} What the box then holds.
 */
export function moveTo(place) {
  const word = find("#word", HTMLInputElement);
  if (chosen && chosen !== place) {
    typedAt.set(chosen, word.value);
    word.value = typedAt.get(place) ?? "";
  }
  return word.value;
}

export function showRemix() {
  document.querySelector(".choice > .chosen")?.remove();
  const place = document.querySelector("[name=place]:checked");
  const label = place?.closest("label");
  if (!(place instanceof HTMLInputElement && label)) return;
  chosen = place.value;
  const published = label.textContent ?? "";
  const word = find("#word", HTMLInputElement).value.trim();
  find("#replaced").replaceChildren("“", element("bdi", {}, published), "”");
  place.ariaLabel = published;
  if (word && word !== published) label.append(element("span", { class: "word chosen" }, word));
  for (const button of find(".suggestions").querySelectorAll("button")) {
    button.hidden = button.dataset.place !== place.value;
  }
}

/** @param {HTMLElement} sheet */
export function watchRemix(sheet) {
  sheet.addEventListener("input", showRemix);
  sheet.addEventListener("click", ({ target }) => {
    const suggestion = target instanceof Element && target.closest(".suggestions button");
    if (!(suggestion instanceof HTMLButtonElement)) return;
    const word = find("#word", HTMLInputElement);
    word.value = suggestion.value;
    word.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
