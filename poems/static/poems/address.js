// A remix as the fragment of an address: `#remix=TABLE-0.3.1&w=12:damp&t=1.5&p=0.9&f=1`.
// `scoring/selection.py` says how the choices are written.

import { AS_WRITTEN, publishedChoice } from "./remix.js";

/**
 * @typedef {import("./remix.js").Remix} Remix
 * @typedef {{active: boolean, choices: number[], temperature: number, topP: number, keepForm: boolean,
 *   problem?: string}} Addressed
 */

const ANOTHER_TABLE =
  "This link was made for another table: the poem or its menus have changed since. " +
  "Its selections cannot be shown, so this is the poem as published.";
const DAMAGED = "This link is incomplete or damaged, so this is the poem as published.";
const WITHDRAWN =
  "This link chose a word that the editor has since withdrawn. The poet’s word stands in its place.";
const GONE = "This link chose a word that is not on offer now. The poet’s word stands in its place.";

/** @param {number[]} choices */
const writeFigures = (choices) => choices.map((at) => (at === AS_WRITTEN ? "x" : at)).join(".");

/** @param {Remix} remix */
const numbered = ({ positions }) => positions.filter(({ isWord }) => !isWord);

/** @param {Remix} remix */
export function writeChoices(remix) {
  const words = remix.substituted.filter(({ isWord }) => isWord);
  return {
    figures: writeFigures(numbered(remix).map(({ index }) => remix.choices[index])),
    words: words.map((position) => `${position.menu.start}:${remix.textAt(position)}`),
  };
}

/** @param {Remix} remix */
export function writeAddress(remix) {
  const { active, link, temperature, topP, keepForm } = remix;
  if (!active) return "";
  const { figures, words } = writeChoices(remix);
  const fields = [
    `#remix=${link}-${figures}`,
    ...words.map((word) => `w=${encodeURIComponent(word).replace("%3A", ":")}`),
    temperature !== 1 && `t=${temperature}`,
    topP !== 1 && `p=${topP}`,
    keepForm && "f=1",
  ];
  return fields.filter(Boolean).join("&");
}

/** @param {string} fragment @param {Remix} remix @returns {Addressed} */
export function readAddress(fragment, remix) {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  const written = fields.get("remix");
  const plain = {
    active: written !== null,
    choices: remix.published,
    temperature: within(fields.get("t"), 0.1, 5),
    topP: within(fields.get("p"), 0.05, 1),
    keepForm: fields.get("f") === "1",
  };
  if (!written) return plain;

  const [, named, figures] = /^([0-9a-f]{12})-([0-9x.]*)$/.exec(written) ?? [];
  if (!named) return { ...plain, problem: DAMAGED };
  const choices = [...remix.published];
  let problem;
  if (named === remix.link || named === remix.table) {
    const chosen = figures ? figures.split(".").map((each) => (each === "x" ? AS_WRITTEN : parseInt(each, 10))) : [];
    const positions = numbered(remix);
    const fits = positions.every(({ menu }, at) => menu.options[chosen[at]] || chosen[at] === publishedChoice(menu));
    if (!fits || chosen.length !== positions.length || writeFigures(chosen) !== figures) return { ...plain, problem: DAMAGED };
    positions.forEach(({ menu, index }, at) => {
      if (menu.options[chosen[at]]?.withdrawn) problem = WITHDRAWN;
      else choices[index] = chosen[at];
    });
  } else if (!isAsPublished(figures, remix)) {
    return { ...plain, problem: ANOTHER_TABLE };
  }
  for (const word of fields.getAll("w")) {
    const position = remix.positions.find(({ menu }) => word.startsWith(`${menu.start}:`));
    const option = position?.menu.options.findIndex(({ text }) => text && word === `${position.menu.start}:${text}`) ?? -1;
    if (position && option >= 0) choices[position.index] = option;
    else problem ??= GONE;
  }
  return { ...plain, choices, problem };
}

/** Whether another table's figures choose nothing. In a poet's bracket, 0 is a choice. @param {string} figures @param {Remix} remix */
function isAsPublished(figures, { published }) {
  return (published.includes(AS_WRITTEN) ? /^[x.]*$/ : /^[0.]*$/).test(figures);
}

/** @param {string | null} written @param {number} least @param {number} most */
function within(written, least, most) {
  const value = Number(written);
  return value >= least && value <= most ? value : 1;
}
