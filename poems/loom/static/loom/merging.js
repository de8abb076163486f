// Two writers' typing in one node, put together. Each character is followed by a number of its own.

import { between, difference, size } from "./runs.js";

/** @typedef {[start: number, end: number, length: number]} Cut A splice, with only the length of its text. */
/** @typedef {import("./runs.js").Splice} Splice */
/** @typedef {import("./runs.js").Written} Written */

/** Characters before a caret that are looked for, to find its place in a text that was rewritten. */
const CONTEXT = 12;

/** @param {number} first @param {number} count */
const numbers = (first, count) => Array.from({ length: count }, (_, at) => first + at);

/** The characters that are left after `cuts`. New ones count from `fresh`. @param {number} length @param {Cut[]} cuts @param {number} fresh */
function after(length, cuts, fresh) {
  let characters = numbers(0, length);
  for (const [start, end, count] of cuts) {
    characters = characters.slice(0, start).concat(numbers(fresh, count), characters.slice(end));
    fresh += count;
  }
  return characters;
}

/**
 * Make this tab's splices again on top of another's. What is typed here stays straight after the
 * character that it was typed after, so two writers' words never interleave.
 * @param {number} length Of the text that both started from.
 * @param {Cut[]} theirs @param {Splice[]} splices @param {Written} now This tab's text, with its splices.
 * @returns {{splices: Splice[], place: (offset: number) => number} | null} `place` moves a caret of
 *   this tab. Null if both have put other words for the same ones.
 */
export function merge(length, theirs, splices, now) {
  const firstOwn = theirs.reduce((sum, cut) => sum + cut[2], length);
  const other = after(length, theirs, length);
  const own = after(length, splices.map(({ start, end, text }) => [start, end, size(text)]), firstOwn);
  const [inOther, inOwn] = [new Set(other), new Set(own)];
  const bothErased = numbers(0, length).some((each) => !inOther.has(each) && !inOwn.has(each));
  if (bothErased && other.some((each) => each >= length) && own.some((each) => each >= firstOwn)) return null;

  /** What was typed here, as offsets in `now`, by the surviving character that it follows. @type {Map<number, number[]>} */
  const typedAfter = new Map([[-1, []]]);
  let anchor = -1;
  own.forEach((each, at) => {
    if (each >= firstOwn) typedAfter.set(anchor, typedAfter.get(anchor) ?? []).get(anchor)?.push(at);
    else if (inOther.has(each)) anchor = each;
  });

  /** @type {Splice[]} */
  const made = [];
  /** Where each character ends in the merged text. @type {Map<number, number>} */
  const ends = new Map();
  for (const each of [-1, ...other]) {
    const last = made.at(-1);
    if (each >= length || inOwn.has(each)) ends.set(each, ends.size + 1);
    else if (each >= 0 && last?.start === ends.size && !last.text) last.end += 1;
    else if (each >= 0) made.push({ start: ends.size, end: ends.size + 1, text: "", runs: [] });
    const typed = typedAfter.get(each) ?? [];
    for (let first = 0, next = 1; next <= typed.length; next += 1) {
      if (typed[next] === typed[next - 1] + 1) continue;
      made.push({ start: ends.size, end: ends.size, ...between(now, typed[first], typed[next - 1] + 1) });
      for (; first < next; first += 1) ends.set(own[typed[first]], ends.size + 1);
    }
  }
  return { splices: made, place: (offset) => ends.get(own.slice(0, offset).findLast((each) => ends.has(each)) ?? -1) ?? 0 };
}

/** Move a caret where only the two texts are known. @param {string} before @param {string} text @param {number} offset */
export function placeByText(before, text, offset) {
  const change = difference(before, text, Infinity, Infinity);
  if (offset <= change.start) return offset;
  if (offset >= change.end) return offset + size(text) - size(before);
  const context = [...before].slice(Math.max(change.start, offset - CONTEXT), offset).join("");
  const found = change.text.indexOf(context);
  return change.start + size(found < 0 ? change.text : change.text.slice(0, found) + context);
}
