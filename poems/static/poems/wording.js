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
const ROUNDED = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const IN_WORDS = new Intl.NumberFormat("en", { maximumSignificantDigits: 2, notation: "compact", compactDisplay: "long" });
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

/** A share in whole points, for a before and after. @param {number} share */
export const roundPercent = (share) => (share < 0.005 ? "<1%" : share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`);

/**
 * A share that is too small for a percentage, as "1 in 31,000". It is worked out in logarithms, since it may be
 * too small for a number too.
 * @param {number[]} scores @param {number} option @param {number} temperature
 */
export function oneIn(scores, option, temperature) {
  const highest = Math.max(...scores);
  const total = scores.reduce((sum, score) => sum + Math.exp((score - highest) / temperature), 0);
  const digits = ((highest - scores[option]) / temperature + Math.log(total)) / Math.LN10;
  if (digits < 14.9) return `1 in ${(digits < 5.99 ? ROUNDED : IN_WORDS).format(10 ** digits)}`;
  return `1 in 10${String(Math.round(digits)).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)])}`;
}

/** @param {import("./remix.js").Passage} passage @param {number[]} selection */
export function pathOf({ positions }, selection) {
  return positions.map(({ menu }, axis) => menu.options[selection[axis]].text).join(" · ");
}
