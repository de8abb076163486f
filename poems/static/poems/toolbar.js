// The way into Remix Mode and out of it, the toolbar's buttons, and what it says has happened.

import { element, enable, find, onClick } from "./elements.js";
import { same } from "./remix.js";
import { bringVerseIntoView } from "./view.js";
import { counted, listed, quoted } from "./wording.js";

/** @typedef {import("./remix.js").Remix} Remix */

/** @param {Remix} remix */
export function offerToolbar(remix) {
  find("#invitation").classList.add("live");
  onClick("#remix-switch", () => {
    remix.setActive(true);
    bringVerseIntoView().focus({ preventScroll: true });
  });
  onClick("#leave", () => {
    remix.setActive(false);
    find("#remix-switch").focus();
  });
  onClick("#sample", () => remix.sample());
  onClick("#restore", () => remix.restore());
  onClick("#undo", () => remix.undo());
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLTextAreaElement;
    if (!remix.active || typing || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) remix.redo();
    else remix.undo();
  });

  let said = "";
  remix.watch(() => {
    const isChanged = remix.substituted.length > 0;
    find(".reading-room").classList.toggle("remixing", remix.active);
    find("#toolbar").hidden = !remix.active;
    const kicker = isChanged ? "A reader’s remix, after" : remix.active ? "Remix Mode" : "";
    if (find("#kicker").textContent !== kicker) find("#kicker").textContent = kicker;
    enable("#sample", remix.positions.some(({ isWord }) => !isWord));
    offer("#restore", isChanged);
    offer("#undo", remix.past.length > 0);
    // New menus are no news of the reader's own, unless she has yet to begin.
    if (remix.cause === "arrival" && isChanged && said) return;
    const parts = announcement(remix);
    const text = parts.map((part) => (typeof part === "string" ? part : part.textContent)).join("");
    if (text !== said) find("#announcement").replaceChildren(...parts);
    said = text;
  });
}

/** A button appears when it is first of use, and stays, since it may have the focus. @param {string} selector @param {boolean} able */
function offer(selector, able) {
  if (able) find(selector).hidden = false;
  enable(selector, able);
}

/** What has just happened, in words: the wavy underline is said here too. @param {Remix} remix @returns {(string | Node)[]} */
function announcement(remix) {
  const changed = remix.substituted.length;
  if (remix.cause === "sample" && same(remix.choices, remix.previous)) return ["The sample drew the same reading again."];
  if (!changed && !remix.shifted.size) return invitation(remix);
  const state = changed ? `${counted(changed, "word")} changed` : "Back to the published words";
  if (remix.cause === "address") return [`This remix has ${state}. Choose a `, specimen("dotted"), " word to change more."];
  const shifted = [...remix.shifted].map((position) => quoted(remix.textAt(position)));
  if (shifted.length) {
    const where = element("span", { class: "unseen" }, ` at ${shifted.length > 5 ? counted(shifted.length, "word") : listed(shifted)}`);
    return [`${state}. The model’s odds shifted`, where, ":"];
  }
  if (!["choose", "sample"].includes(remix.cause) || !hasRipple(remix)) return [`${state}.`];
  const inTable = remix.passage?.positions.some(({ index }) => remix.choices[index] !== remix.previous[index]);
  if (inTable || remix.cause === "sample") return [`${state}. The odds elsewhere hardly moved.`];
  return [`${state}. Change an `, specimen("underlined"), " word to shift the odds at the others."];
}

/** @param {Remix} remix */
function invitation(remix) {
  if (remix.positions.every(({ menu }) => menu.kind === "composed")) {
    return ["Choose an ", specimen("underlined"), " bracket to pick one of the poet’s alternatives."];
  }
  const hasWords = remix.positions.some(({ isWord }) => isWord);
  const choose = [hasWords ? "Choose a " : "Choose an ", specimen(hasWords ? "dotted" : "underlined"), " word to try a language model’s alternatives."];
  if (!hasRipple(remix)) return choose;
  if (!hasWords) return [...choose, " They shift each other’s odds."];
  return [...choose, " The ", specimen("underlined"), " ones shift each other’s odds."];
}

/** @param {Remix} remix */
const hasRipple = ({ passages }) => passages.some(({ positions }) => positions.length > 1);

/** A word that looks like the words it names. @param {"dotted" | "underlined"} kind */
const specimen = (kind) => element("span", { class: `specimen ${kind}` }, kind);
