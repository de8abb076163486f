// The reader's arithmetic on a table. `scoring/arithmetic.py` computes the same shares on the server.

/**
 * Scores are row-major, the last menu varying fastest. A withdrawn reading's is -Infinity.
 * @typedef {{shape: number[], scores: ArrayLike<number>}} Table
 */

/** The total variation distance from which a menu counts as having shifted. */
export const SHIFT = 0.05;

// Allows for rounding where shares add up to exactly top-p.
const SLACK = 1e-12;

/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, index) => index);

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} shape @param {number[]} selection */
export function cellOf(shape, selection) {
  return selection.reduce((cell, option, menu) => cell * shape[menu] + option, 0);
}

/** @param {number[]} shape @param {number} cell */
export function selectionOf(shape, cell) {
  const selection = shape.map(() => 0);
  for (let menu = shape.length - 1, rest = cell; menu >= 0; menu -= 1) {
    selection[menu] = rest % shape[menu];
    rest = Math.floor(rest / shape[menu]);
  }
  return selection;
}

/** @param {number[]} selection @param {number} menu @param {number} option */
export function withOption(selection, menu, option) {
  return selection.map((other, at) => (at === menu ? option : other));
}

/** @param {ArrayLike<number>} scores @param {number} temperature */
export function shares(scores, temperature) {
  const scaled = Array.from(scores, (score) => score / temperature);
  const highest = scaled.reduce((most, score) => Math.max(most, score));
  const weights = scaled.map((score) => Math.exp(score - highest));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/**
 * The scores of the readings that differ from `selection` at one menu only.
 * @param {Table} table @param {number[]} selection @param {number} menu
 */
export function menuScores({ shape, scores }, selection, menu) {
  return range(shape[menu]).map((option) => scores[cellOf(shape, withOption(selection, menu, option))]);
}

/** @param {Table} table @param {number[]} selection @param {number} menu @param {number} temperature */
export function menuShares(table, selection, menu, temperature) {
  return shares(menuScores(table, selection, menu), temperature);
}

/**
 * The smallest leading set of options whose shares reach `topP`, ties by option order.
 * @param {number[]} spread @param {number} topP
 */
export function nucleus(spread, topP) {
  const order = range(spread.length).sort((a, b) => spread[b] - spread[a] || a - b);
  let reached = 0;
  const kept = order.filter((option) => {
    const needed = topP >= 1 || reached < topP - SLACK;
    reached += spread[option];
    return needed;
  });
  return kept.sort((a, b) => a - b);
}

/** @param {number[]} spread @param {number} topP @param {number} selected */
export function visibleOptions(spread, topP, selected) {
  return [...new Set([0, selected, ...nucleus(spread, topP)])].sort((a, b) => a - b);
}

/** @param {number[]} before @param {number[]} after */
export function totalVariation(before, after) {
  return sum(before.map((share, option) => Math.abs(share - after[option]))) / 2;
}

/**
 * A function that draws readings in poem order, summing at each menu over the choices to come.
 * @param {Table} table @param {number} temperature @param {number} topP
 * @returns {(random: () => number) => number[]}
 */
export function sampler({ shape, scores }, temperature, topP) {
  // masses[n] holds the share of every way of choosing the first n + 1 menus.
  const masses = [shares(scores, temperature)];
  for (const size of shape.slice(1).reverse()) {
    const [finer] = masses;
    masses.unshift(range(finer.length / size).map((at) => sum(finer.slice(at * size, (at + 1) * size))));
  }
  return (random) => {
    let prefix = 0;
    return shape.map((size, menu) => {
      const weights = masses[menu].slice(prefix * size, (prefix + 1) * size);
      const total = sum(weights);
      const kept = nucleus(weights.map((weight) => weight / total), topP).filter((at) => weights[at] > 0);
      let left = random() * sum(kept.map((option) => weights[option]));
      const drawn = kept.find((option) => (left -= weights[option]) < 0) ?? kept[kept.length - 1];
      prefix = prefix * size + drawn;
      return drawn;
    });
  };
}

/** Counted from 1; equal scores share a rank. @param {Table} table @param {number[]} selection */
export function rank({ shape, scores }, selection) {
  const own = scores[cellOf(shape, selection)];
  let above = 0;
  for (let cell = 0; cell < scores.length; cell += 1) if (scores[cell] > own) above += 1;
  return above + 1;
}

/** @param {Table} table */
export function likeliest({ shape, scores }) {
  const best = range(scores.length).reduce((top, cell) => (scores[cell] > scores[top] ? cell : top));
  return selectionOf(shape, best);
}

/**
 * The joint shares of two menus' options, every other menu held at `selection`.
 * @param {Table} table @param {number[]} selection
 * @param {number} rows @param {number} columns @param {number} temperature
 */
export function gridShares(table, selection, rows, columns, temperature) {
  const scores = range(table.shape[rows]).map((row) =>
    menuScores(table, withOption(selection, rows, row), columns),
  );
  const joint = shares(scores.flat(), temperature);
  return scores.map((row, at) => joint.slice(at * row.length, (at + 1) * row.length));
}
