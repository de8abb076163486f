// A remix as the fragment of an address: `#remix=TABLE-0.3.1&t=1.5&p=0.9`.

import { AS_WRITTEN, publishedChoice } from "./remix.js";

/**
 * @typedef {import("./remix.js").Remix} Remix
 * @typedef {{active: boolean, choices: number[], temperature: number, topP: number,
 *   problem?: string}} Addressed
 */

const ANOTHER_TABLE =
  "This link was made for another table: the poem or its menus have changed since. " +
  "Its selections cannot be shown, so this is the poem as published.";
const DAMAGED = "This link is incomplete or damaged, so this is the poem as published.";
const WITHDRAWN =
  "This link chose a word that the editor has since withdrawn. The poet’s word stands in its place.";

/** @param {number[]} choices */
export const writeChoices = (choices) => choices.map((at) => (at === AS_WRITTEN ? "x" : at)).join(".");

/** @param {Remix} remix */
export function writeAddress({ active, table, choices, temperature, topP }) {
  if (!active) return "";
  const weighting = (temperature === 1 ? "" : `&t=${temperature}`) + (topP === 1 ? "" : `&p=${topP}`);
  return `#remix=${table}-${writeChoices(choices)}${weighting}`;
}

/** @param {string} fragment @param {Remix} remix @returns {Addressed} */
export function readAddress(fragment, { table, positions, published }) {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  const written = fields.get("remix");
  const plain = {
    active: written !== null,
    choices: published,
    temperature: within(fields.get("t"), 0.1, 5),
    topP: within(fields.get("p"), 0.05, 1),
  };
  if (!written) return plain;

  const [, named, figures] = /^([0-9a-f]{12})-([0-9x.]+)$/.exec(written) ?? [];
  if (named && named !== table) return { ...plain, problem: ANOTHER_TABLE };
  const choices = (figures ?? "").split(".").map((each) => (each === "x" ? AS_WRITTEN : parseInt(each, 10)));
  const fits = positions.every(
    ({ menu, index }) => menu.options[choices[index]] || choices[index] === publishedChoice(menu),
  );
  if (!fits || choices.length !== positions.length || writeChoices(choices) !== figures) {
    return { ...plain, problem: DAMAGED };
  }
  const allowed = choices.map((choice, at) => (positions[at].menu.options[choice]?.withdrawn ? 0 : choice));
  const problem = allowed.some((choice, at) => choice !== choices[at]) ? WITHDRAWN : undefined;
  return { ...plain, choices: allowed, problem };
}

/** @param {string | null} written @param {number} least @param {number} most */
function within(written, least, most) {
  const value = Number(written);
  return value >= least && value <= most ? value : 1;
}
