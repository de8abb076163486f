// Text with its authorship. Lengths and offsets count code points, as the server's do.

/** @typedef {{length: number, by: string, model?: string, growth?: number, shoot?: number, offset?: number}} Run */
/** @typedef {{text: string, runs: Run[]}} Written */
/** @typedef {{start: number, end: number, text: string, runs: Run[]}} Splice */

const SURROGATE = /[\ud800-\udfff]/;

/** @param {string} text */
export const size = (text) => (SURROGATE.test(text) ? [...text].length : text.length);

/** @param {string} text @param {number} start @param {number} [end] */
export const slice = (text, start, end) =>
  SURROGATE.test(text) ? [...text].slice(start, end).join("") : text.slice(start, end);

/** @param {Written} written @param {number} start @param {number} [end] @returns {Written} */
export function between({ text, runs }, start, end = Infinity) {
  const kept = [];
  let at = 0;
  for (const run of runs) {
    const [from, to] = [Math.max(start - at, 0), Math.min(end - at, run.length)];
    if (from < to) kept.push({ ...run, length: to - from, ...(run.growth && { offset: (run.offset ?? 0) + from }) });
    at += run.length;
  }
  return { text: slice(text, start, end), runs: kept };
}

/** @param {Written[]} parts @returns {Written} */
export function strung(parts) {
  /** @type {Run[]} */
  const runs = [];
  for (const run of parts.flatMap((each) => each.runs)) {
    const last = runs.at(-1);
    const goesOn = last && last.by === run.by && last.model === run.model && !last.growth && !run.growth;
    if (goesOn) last.length += run.length;
    else runs.push({ ...run });
  }
  return { text: parts.map((each) => each.text).join(""), runs };
}

/** @param {Written} written @param {Splice} splice */
export const spliced = (written, splice) =>
  strung([between(written, 0, splice.start), splice, between(written, splice.end)]);

/** @param {string} text @returns {Written} */
export const typed = (text) => ({ text, runs: text ? [{ length: size(text), by: "person" }] : [] });

/** Each run with its text and its start. @param {Written} written */
export function pieces({ text, runs }) {
  const characters = SURROGATE.test(text) ? [...text] : null;
  let end = 0;
  return runs.map((run) => {
    const start = end;
    end += run.length;
    return { run, start, text: characters ? characters.slice(start, end).join("") : text.slice(start, end) };
  });
}

/**
 * The change made by an input event. The texts alone cannot show which of two equal letters is new.
 * @param {string} before @param {string} after
 * @param {number} head UTF-16 units at the start that it may have left alone. @param {number} tail And at the end.
 */
export function difference(before, after, head, tail) {
  const shorter = Math.min(before.length, after.length);
  let kept = 0;
  while (kept < Math.min(tail, shorter) && before[before.length - 1 - kept] === after[after.length - 1 - kept]) kept += 1;
  if (kept && /[\udc00-\udfff]/.test(before[before.length - kept])) kept -= 1;
  let start = 0;
  while (start < Math.min(head, shorter - kept) && before[start] === after[start]) start += 1;
  if (start && /[\ud800-\udbff]/.test(before[start - 1])) start -= 1;
  return {
    start: size(before.slice(0, start)),
    end: size(before.slice(0, before.length - kept)),
    text: after.slice(start, after.length - kept),
  };
}

/**
 * Divide a splice of the joined text into one splice for each node that it touches.
 * @param {number[]} sizes @param {Splice} splice @param {number} current Who gets what is typed at a boundary.
 * @returns {[number, Splice][]}
 */
export function shared(sizes, splice, current) {
  /** @type {[number, Splice][]} */
  const touched = [];
  let at = 0;
  sizes.forEach((length, index) => {
    const [start, end] = [Math.max(splice.start - at, 0), Math.min(splice.end - at, length)];
    if (splice.start === splice.end ? start === end : start < end) touched.push([index, { ...splice, start, end }]);
    at += length;
  });
  if (splice.start === splice.end) return [touched.find(([index]) => index === current) ?? touched[0]];
  return touched.map(([index, each], order) => [index, order ? { ...each, ...typed("") } : each]);
}
