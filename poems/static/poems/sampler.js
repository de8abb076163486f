// What a sampler would have cut at one token: by temperature first, then top-k, then top-p.

/**
 * @typedef {{text: string | null, log: number, fragment: boolean, goesOn: boolean}} Leader
 * @typedef {{text: string, surprisal: number, rank: number, totals: number[], ahead: number[], leading: Leader[]}} Token
 * @typedef {{step: number, temperature: number, topK: number, topP: number}} Settings
 *   `step` is the temperature's place among those stored. `topK` is at most ten, or Infinity.
 * @typedef {{probability: number, cut: "" | "top-k" | "top-p"}} Fate
 *   The probability is over the whole vocabulary, at the temperature, before any cut.
 */

/** @param {Token} token @param {Settings} settings @returns {{leading: Fate[], own: Fate, rest: number}} */
export function fates(token, { step, temperature, topK, topP }) {
  /** @param {number} log */
  const tempered = (log) => Math.exp(log / temperature - token.totals[step]);
  const probabilities = token.leading.map(({ log }) => tempered(log));
  /** @param {number} count */
  const massOfFirst = (count) => probabilities.slice(0, count).reduce((sum, each) => sum + each, 0);
  const kept = Number.isFinite(topK) ? massOfFirst(topK) : 1;
  /** @param {number} rank @param {number} ahead @returns {Fate["cut"]} */
  const cut = (rank, ahead) => (rank > topK ? "top-k" : topP < 1 && ahead / kept >= topP ? "top-p" : "");

  const leading = probabilities.map((probability, at) => ({ probability, cut: cut(at + 1, massOfFirst(at)) }));
  const own = leading[token.rank - 1] ?? { probability: tempered(-token.surprisal), cut: cut(token.rank, token.ahead[step]) };
  return { leading, own, rest: Math.max(0, 1 - massOfFirst(probabilities.length)) };
}
