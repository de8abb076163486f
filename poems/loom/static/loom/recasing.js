// Changing a word's capitals does not make it the writer's, whether it takes one keystroke or several.

import { between, difference, size, spliced } from "./runs.js";

const REMEMBERED = 60;

export class Recasing {
  /** The node being typed in, as it was before each of the latest inputs. @type {import("./tree.js").TreeNode[]} */
  #earlier = [];

  /**
   * If `splice` brings back an earlier text but for its case, return a splice that keeps its authors.
   * @param {import("./tree.js").TreeNode} node @param {import("./runs.js").Splice} splice
   */
  credited(node, splice) {
    this.#earlier = [...this.#earlier.filter((each) => each.key === node.key).slice(-REMEMBERED), node];
    const { text } = spliced(node, splice);
    const same = this.#earlier.find((each) => each.text.length === text.length && each.text.toUpperCase() === text.toUpperCase());
    if (!same || size(same.text) !== size(text) || (!splice.text && same.text === text)) return splice;
    // It must cover every letter that was retyped on the way, and not only the last.
    let [start, tail] = [splice.start, size(node.text) - splice.end];
    for (const each of this.#earlier.slice(this.#earlier.indexOf(same))) {
      const change = difference(each.text, text, Infinity, Infinity);
      if (each.text !== text) [start, tail] = [Math.min(start, change.start), Math.min(tail, size(each.text) - change.end)];
    }
    return { start, end: size(node.text) - tail, ...between({ text, runs: same.runs }, start, size(text) - tail) };
  }
}
