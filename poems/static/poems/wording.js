// Phrases that the instruments share. `poems/wording.py` has the server's.

/** @type {Record<string, string>} */
const ORIGINS = {
  published: "the poet’s word",
  composed: "the poet’s alternative",
  model: "the model’s proposal",
};

const NUMBER = new Intl.NumberFormat("en");
const LIST = new Intl.ListFormat("en-GB");

/** @param {string[]} items */
export const listed = (items) => LIST.format(items);

/** @param {string} text */
export const quoted = (text) => `“${text}”`;

/** @param {number} count */
export const figure = (count) => NUMBER.format(count);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {import("./remix.js").Option} option */
export const originOf = ({ origins }) => listed(origins.map((origin) => ORIGINS[origin] ?? origin));

/** A share, never rounded to nothing or to everything. @param {number} share */
export function percent(share) {
  if (share < 0.001) return "<0.1%";
  return share > 0.999 && share < 1 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

/** @param {import("./remix.js").Passage} passage @param {number[]} selection */
export function pathOf({ positions }, selection) {
  return positions.map(({ menu }, axis) => menu.options[selection[axis]].text).join(" · ");
}
