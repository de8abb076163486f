// What Tab and Ctrl-I do to a text. Nothing here touches the page.

/**
 * Replace `start` to `end` with `text`, and then select `from` to `to`.
 * @typedef {{start: number, end: number, text: string, from: number, to: number}} Edit
 */

const INDENT = "    ";
const LETTER = /[\p{L}\p{N}\p{M}'’]/u;

/** @param {string} text @param {number} start @param {number} end @param {boolean} outwards @returns {Edit} */
export function indent(text, start, end, outwards) {
  if (start === end && !outwards) {
    return { start, end, text: INDENT, from: start + INDENT.length, to: start + INDENT.length };
  }
  const first = text.slice(0, start).lastIndexOf("\n") + 1;
  const after = text.indexOf("\n", Math.max(start, end - 1));
  const last = after < 0 ? text.length : after;
  const lines = text.slice(first, last).split("\n");
  const moved = lines.map((line) => (outwards ? line.replace(/^(\t| {1,4})/, "") : line && INDENT + line));
  const changed = moved.join("\n");
  const from = Math.max(first, start + moved[0].length - lines[0].length);
  const to = Math.max(from, end + changed.length - (last - first));
  return { start: first, end: last, text: changed, from, to };
}

/**
 * Italicise the selected words, or the one at the caret; or take their italics away.
 * @param {string} text @param {number} start @param {number} end @returns {Edit}
 */
export function italicise(text, start, end) {
  while (start < end && /\s/.test(text[start])) start += 1;
  while (start < end && /\s/.test(text[end - 1])) end -= 1;
  // A mark stands only at the edge of a word.
  while (LETTER.test(text[start - 1] ?? "") && (start === end || LETTER.test(text[start]))) start -= 1;
  while (LETTER.test(text[end] ?? "") && (start === end || LETTER.test(text[end - 1]))) end += 1;
  if (start === end) {
    return { start, end, text: "**", from: start + 1, to: start + 1 };
  }
  if (text[start - 1] === "*" && text[end] === "*") [start, end] = [start - 1, end + 1];
  const lines = text.slice(start, end).split("\n");
  const isItalic = lines.every((line) => /^\s*(\*.*[^\\]\*)?\s*$/.test(line));
  const plain = lines.map((line) => line.replace(/(?<!\\)\*(?=\S)|(?<=[^\s\\])\*/g, ""));
  const changed = (isItalic ? plain : plain.map((line) => line.replace(/\S(.*\S)?/, "*$&*"))).join("\n");
  return { start, end, text: changed, from: start, to: start + changed.length };
}
