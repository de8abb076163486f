// The switch, the toolbar, the sliders and the choice of passage.

import { element, enable, find, onClick } from "./elements.js";
import { same } from "./remix.js";
import { counted, listed, quoted } from "./wording.js";

/** @typedef {import("./remix.js").Remix} Remix */

/** @param {Remix} remix */
export function offerControls(remix) {
  find("#remix-switch").hidden = false;
  onClick("#remix-switch", () => remix.setActive(!remix.active));
  onClick("#sample", () => remix.sample());
  onClick("#restore", () => remix.restore());
  onClick("#undo", () => remix.undo());
  onClick("#redo", () => remix.redo());
  const keepForm = find("#keep-form", HTMLInputElement);
  keepForm.addEventListener("change", () => remix.setWeighting({ keepForm: keepForm.checked }));
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLTextAreaElement;
    if (!remix.active || typing || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) remix.redo();
    else remix.undo();
  });

  remix.watch(() => {
    find("#remix-switch").ariaPressed = String(remix.active);
    find(".reading-room").classList.toggle("remixing", remix.active);
    find("#desk").hidden = find("#toolbar").hidden = !remix.active;
    keepForm.checked = remix.keepForm;
    find("#form-switch").hidden = !remix.positions.some(({ menu }) => menu.form);
    enable("#sample", remix.positions.some(({ isWord }) => !isWord));
    enable("#restore", remix.substituted.length > 0);
    enable("#undo", remix.past.length > 0);
    enable("#redo", remix.future.length > 0);
    const said = announcement(remix);
    if (said !== find("#announcement").textContent) find("#announcement").textContent = said;
  });
}

/** What has just happened, in words: the wavy underline is said here too. @param {Remix} remix */
function announcement(remix) {
  const changed = remix.substituted.length;
  if (remix.cause === "sample" && same(remix.choices, remix.previous)) return "The sample drew the same reading again.";
  const invitation = remix.positions.some(({ isWord }) => isWord) ? "Choose a word" : "Choose an underlined word";
  const state = changed
    ? `Your remix differs from the published poem in ${counted(changed, "place")}.`
    : `The poem stands as published. ${invitation} to open its menu.`;
  if (remix.cause === "sample" && remix.positions.some(({ isWord, index }) => isWord && remix.previous[index])) {
    return `${state} A sample puts the other words back as published; Undo returns yours.`;
  }
  const shifted = [...remix.shifted].map((position) => quoted(remix.textAt(position)));
  const inTable = remix.passage?.positions.some(({ index }) => remix.choices[index] !== remix.previous[index]);
  if (!shifted.length) return remix.cause === "choose" && inTable ? `${state} No other menu shifted much.` : state;
  return `${state} Shares shifted at ${shifted.length > 5 ? counted(shifted.length, "word") : listed(shifted)}.`;
}

/** @param {Remix} remix */
export function offerWeighting(remix) {
  const temperature = find("#temperature", HTMLInputElement);
  const topP = find("#top-p", HTMLInputElement);
  temperature.addEventListener("input", () => remix.setWeighting({ temperature: temperature.valueAsNumber }));
  topP.addEventListener("input", () => remix.setWeighting({ topP: topP.valueAsNumber }));
  onClick("#reset-weighting", () => remix.setWeighting({ temperature: 1, topP: 1 }));
  remix.watch(() => {
    find("#weighting").hidden = !remix.positions.some(({ passage, isWord }) => passage || isWord);
    temperature.valueAsNumber = remix.temperature;
    topP.valueAsNumber = remix.topP;
    find("#temperature-value").textContent = remix.temperature.toFixed(1);
    find("#top-p-value").textContent = remix.topP.toFixed(2);
    enable("#reset-weighting", remix.temperature !== 1 || remix.topP !== 1);
  });
}

/** @param {Remix} remix */
export function offerPassages(remix) {
  const select = find("#passage", HTMLSelectElement);
  select.addEventListener("change", () => remix.turnTo(remix.passages[select.selectedIndex]));
  remix.watch(() => {
    find("#passage-field").hidden = remix.passageCount < 2 || !remix.passage;
    if (select.length !== remix.passages.length) {
      select.replaceChildren(
        ...remix.passages.map(({ first, last }, at) =>
          element("option", {}, `${at + 1}: ${first === last ? `line ${first}` : `lines ${first}–${last}`}`),
        ),
      );
    }
    select.selectedIndex = remix.passages.findIndex((each) => each === remix.passage);
  });
}
