// What a word's menu says: its options with their origins and shares, and its notes.

import { range, sum, visibleOptions } from "./arithmetic.js";
import { element } from "./elements.js";
import { keepsForm } from "./remix.js";
import { counted, originOf, percent, quoted } from "./wording.js";

/**
 * @typedef {import("./remix.js").Remix} Remix
 * @typedef {import("./remix.js").Position} Position
 */

/** @param {Remix} remix @param {Position} position */
export function menuContent(remix, position) {
  const { menu, index, line } = position;
  const spread = remix.sharesAt(position);
  const selected = remix.choices[index];
  const offered = range(menu.options.length).filter((at) => !menu.options[at].withdrawn);
  // Top-p is the model's cut, and never hides what the poet wrote or a witness attests.
  const kept = spread && menu.kind !== "composed" ? visibleOptions(spread, remix.topP, selected) : offered;
  const broken = offered.filter((at) => remix.keepForm && at !== selected && !keepsForm(menu, at) && !menu.options[at].sigla);
  const hidden = offered.filter((at) => !kept.includes(at) && !menu.options[at].sigla && !broken.includes(at));
  const visible = offered.filter((at) => !hidden.includes(at) && !broken.includes(at));
  const tied = tiedOptions(remix, position);

  const options = visible.map((at) => {
    const option = menu.options[at];
    const own = !option.origins.includes("model");
    const row = element(
      "div",
      { class: own ? "option own" : "option", role: "menuitemradio", tabindex: -1, "aria-checked": at === selected, "data-option": at },
      element("bdi", { class: "text" }, option.text),
      " ",
      element("span", { class: "origin" }, originOf(option) + (tied.has(at) ? ", tied" : "")),
    );
    if (at && option.keeps) row.lastElementChild?.append(" ", formMark(option.keeps));
    if (spread) {
      const bar = element("span");
      bar.style.width = `${100 * spread[at]}%`;
      row.append(" ", element("span", { class: "share" }, percent(spread[at])), element("span", { class: "bar" }, bar));
    }
    return row;
  });

  const notes = [];
  if (remix.shifted.has(position)) notes.push(element("p", { class: "shift" }, shiftNote(remix, position)));
  const remarks = [
    spread && hidden.length > 0 &&
      `Top-p ${remix.topP} hides ${counted(hidden.length, "option")} holding ${percent(sum(hidden.map((at) => spread[at])))}.`,
    broken.length > 0 && `Keeping the form hides ${counted(broken.length, "option")}.`,
    tied.size > 0 && "Tied options are closer than the measured error.",
    menu.pinned && "The editor chose to open this word.",
    menu.options.some(({ withdrawn, origins }) => withdrawn && origins[0] !== "editor") && "The editor has withdrawn a word.",
    spread ? `Shares show what the model finds likely, not merit. ${assumption(remix, position)}` : "No model has weighed these.",
  ];
  notes.push(element("p", {}, remarks.filter(Boolean).join(" ")));
  const label = `Options for ${quoted(position.published)}, line ${line}`;
  return [
    element("div", { role: "menu", "aria-label": label, "aria-describedby": "menu-notes" }, ...options),
    element("div", { id: "menu-notes" }, ...notes),
  ];
}

/** @param {string[]} keeps */
function formMark(keeps) {
  return element("span", { class: "keeps" }, element("span", { class: "unseen" }, "keeps the "), keeps.join(", "));
}

/** @param {Remix} remix @param {Position} position */
function assumption(remix, position) {
  if (position.isWord) return "They assume that the rest of the poem is as published.";
  const others = remix.positions.some(({ isWord }) => isWord) ? ", and assume that the others are as published" : "";
  return `They follow your choices among the underlined words${others}.`;
}

/** @param {Remix} remix @param {Position} position */
function tiedOptions(remix, position) {
  const scores = remix.scoresAt(position);
  /** @param {number} one */
  const isTied = (one) => scores.some((score, other) => other !== one && Math.abs(score - scores[one]) < remix.error);
  return new Set(range(scores.length).filter(isTied));
}

/** @param {Remix} remix @param {Position} position */
function shiftNote(remix, position) {
  const before = remix.sharesAt(position, remix.previous) ?? [];
  const after = remix.sharesAt(position) ?? [];
  /** @param {number} at */
  const moved = (at) => Math.abs(after[at] - before[at]);
  const most = range(after.length).reduce((top, at) => (moved(at) > moved(top) ? at : top));
  const word = quoted(position.menu.options[most].text);
  return `Your last change shifted this menu: ${word} went from ${percent(before[most])} to ${percent(after[most])}.`;
}
