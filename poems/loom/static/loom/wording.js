// How nodes, authors and figures are put into words.

import { element } from "./elements.js";
import { between, pieces } from "./runs.js";

/** @type {Record<string, string>} */
export const HANDS = { person: "a person", model: "a model", poet: "the poet", reader: "a reader’s selection", unknown: "an unknown hand" };

/** @param {string} text */
export function excerpt(text, longest = 60) {
  const line = [...text.slice(0, 8 * longest).trim().replace(/\s*\n\s*/g, " / ")];
  return line.length > longest ? `${line.slice(0, longest).join("")}…` : line.join("") || (text ? "(spacing)" : "(empty)");
}

/** @param {import("./runs.js").Written} written */
export const handsOf = ({ runs }) => [...new Set(runs.map((run) => HANDS[run.by]))].join(" and ");

/** @param {number} count @param {string} one */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @param {number} share */
export const percent = (share) => (share && share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`);

/** @param {string} text */
export const visible = (text) => text.replaceAll("\n", "↵").replace(/^ (?=\S)/, "").replaceAll(" ", "␣").replaceAll("\t", "⇥");

/** @param {string} model */
export const shortName = (model) => model.split("/").at(-1) || "a model";

/** @param {import("./tree.js").Tree} tree @param {import("./tree.js").TreeNode} node */
export const marksOf = (tree, node) =>
  [
    tree.canon.has(node.key) && "★ canonical",
    node.chapter && `§ ${node.chapter}`,
    node.bookmark && `⚑ ${node.bookmark}`,
    ...node.tags.map((tag) => `#${tag}`),
  ].filter((mark) => typeof mark === "string" && mark);

/** The start of a text, each run marked with its author. @param {import("./runs.js").Written} written */
export function quoted(written, longest = 400) {
  const start = written.text.match(/^\s*/)?.[0].length ?? 0;
  const shown = between(written, start, Math.min(start + longest, [...written.text.slice(0, start + 2 * longest).trimEnd()].length));
  const spans = pieces(shown).map(({ run, text }) => element("span", `by-${run.by}`, text));
  const rest = written.text.trim().length > shown.text.length;
  const opening = written.text.slice(0, start).includes("\n") && shown.text && element("i", "", "↵ ");
  const quote = element("span", "loom-verse", opening, ...spans, rest && "…", !shown.text && element("i", "", excerpt(written.text)));
  quote.dir = "auto";
  return quote;
}
