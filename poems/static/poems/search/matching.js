// What a query finds and in what order, as in `poems/searching/matching.py`. `static_index.py` there
// writes the files.

import { Words } from "./words.js";

/**
 * @typedef {{words: string[], isExact: boolean}} Term
 * @typedef {Record<string, number[]>} Places Of a word, by page.
 * @typedef {{rules: import("./words.js").Rules, pages: [number, string, number[]][], shards: number}} Listing
 */

/** @param {Term[]} terms @returns {Term} */
export const phraseOf = (terms) => ({ words: terms.flatMap(({ words }) => words), isExact: true });

export class Index {
  /** @param {Listing} listing @param {(name: string) => Promise<any>} load */
  constructor(listing, load) {
    this.listing = listing;
    this.load = load;
    this.words = new Words(listing.rules);
  }

  /** @param {string} typed */
  parse(typed) {
    /** @type {Term[]} */
    const terms = [];
    typed.split(new RegExp(this.listing.rules.quoted, "u")).forEach((part, at) => {
      const words = this.words.split(part);
      if (at % 2 && words.length) return terms.push({ words: words.map(({ folded }) => folded), isExact: true });
      let runEnd = -1;
      for (const { start, end, folded, isUnspaced } of words) {
        if (isUnspaced && start === runEnd) terms[terms.length - 1].words.push(folded);
        else terms.push({ words: [folded], isExact: isUnspaced });
        runEnd = isUnspaced ? end : -1;
      }
    });
    return terms;
  }

  /** The pages that have every term, best first. @param {Term[]} terms */
  async find(terms) {
    const phrase = phraseOf(terms);
    const forms = await this.#formsOf(phrase.words);

    /** Where a term starts in a page. @param {Term} term @param {number} id */
    const starts = ({ words, isExact }, id) => {
      const [first, ...later] = words.map((word) =>
        [...(forms.get(word) ?? [])].flatMap(([form, places]) => (isExact && form !== word ? [] : (places[id] ?? []))),
      );
      const sets = later.map((places) => new Set(places));
      return first.filter((at) => sets.every((places, step) => places.has(at + step + 1)));
    };

    const ranked = this.listing.pages.flatMap(([id, group, edges]) => {
      if (!terms.length || !terms.every((term) => starts(term, id).length)) return [];
      const inTitle = (/** @type {number} */ at) => at < edges[edges.length - 1];
      const whole = starts(phrase, id);
      const middle = [whole.length > 0, terms.every((term) => starts(term, id).some(inTitle))];
      const tiers = [
        whole.some((at) => edges.includes(at - 1) && edges.includes(at + phrase.words.length)),
        whole.some(inTitle),
        ...(terms.length > 1 ? middle : middle.reverse()),
        true,
      ];
      return [{ id, group, tier: tiers.indexOf(true) }];
    });
    return ranked.sort((one, other) => one.tier - other.tier);
  }

  /** For each word, every word that has its stem. @param {string[]} words @returns {Promise<Map<string, [string, Places][]>>} */
  async #formsOf(words) {
    const stems = words.map((word) => this.words.stem(word));
    const numbers = stems.map((stem) => hash(stem) % this.listing.shards);
    const loading = new Map([...new Set(numbers)].map((number) => [number, this.load(`words/${number}.json`)]));
    const shards = await Promise.all(numbers.map((number) => loading.get(number)));
    return new Map(words.map((word, at) => [word, Object.hasOwn(shards[at], stems[at]) ? Object.entries(shards[at][stems[at]]) : []]));
  }
}

/** @param {string} stem */
const hash = (stem) => [...stem].reduce((value, letter) => (31 * value + (letter.codePointAt(0) ?? 0)) % 65521, 0);
