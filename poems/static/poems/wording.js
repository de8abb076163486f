// Phrases that the instruments share. `poems/rendering/wording.py` has the server's.

/** @type {Record<string, string>} */
const ORIGINS = {
  published: "the poet’s word",
  composed: "the poet’s alternative",
  witness: "a witness’s reading",
  model: "the model’s proposal",
  editor: "the editor’s offer",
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
export function originOf({ origins, sigla = [], by }) {
  const named = sigla.length > 4 ? [...sigla.slice(0, 3), `${sigla.length - 3} others`] : sigla;
  const names = { ...ORIGINS };
  if (sigla.length) names.witness = `the reading of ${named.join(", ")}`;
  if (by) names.published = by === "model" ? "published, written by a model" : "as published";
  return origins.map((origin) => names[origin] ?? origin).join(" and ");
}

/** The same in a word or two. @param {import("./remix.js").Option} option */
export function shortOriginOf({ origins, sigla = [], by }) {
  if (["published", "composed"].includes(origins[0])) return by ? "published" : "poet";
  return [...sigla.slice(0, 2), ...origins.filter((origin) => origin !== "witness")].join(", ");
}

/** A share, never rounded to nothing or to everything. @param {number} share */
export function percent(share) {
  if (share < 0.001) return "<0.1%";
  return share > 0.999 && share < 1 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

/** @param {import("./remix.js").Passage} passage @param {number[]} selection */
export function pathOf({ positions }, selection) {
  return positions.map(({ menu }, axis) => menu.options[selection[axis]].text).join(" · ");
}
