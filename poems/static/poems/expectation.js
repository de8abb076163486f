// How the poet's word stands with the model, from expected to startling. It is never a grade.

import { element } from "./elements.js";

/** Each name, with the most nats by which the model may prefer another option. @type {[string, number][]} */
const SCALE = [["Nearly expected", 1], ["Unexpected", 3], ["Surprising", 6], ["Startling", Infinity]];

/**
 * @param {{text: string, score: number}[]} options The published word is the first.
 * @param {boolean} isPoets Whether the poet is known to have written it.
 */
export function expectation([own, ...others], isPoets = true) {
  const rival = others.reduce((top, each) => (each.score > top.score ? each : top), own);
  const wrote = isPoets ? "the poet wrote " : "the poem has ";
  if (rival === own) return [element("b", {}, "Expected:"), ` ${wrote}`, word(own), ", and the model would have too."];
  const [name] = SCALE.find(([, most]) => rival.score - own.score <= most) ?? SCALE[0];
  return [element("b", {}, `${name}:`), " the model expected ", word(rival), `, and ${wrote}`, word(own), "."];
}

/** @param {{text: string}} option */
const word = ({ text }) => element("i", {}, element("bdi", {}, text));
