// A loom's nodes. Nothing here recurses or follows a link, so neither depth nor a cycle can harm it.

/** @typedef {{kind: string, text: string, keys: string[], model: string}} Note */
/**
 * @typedef {object} TreeNode
 * @property {number} key @property {number} parent 0 for the root. @property {number} order
 * @property {string} text @property {import("./runs.js").Run[]} runs @property {number[]} links
 * @property {string[]} tags @property {string} bookmark @property {string} chapter
 * @property {boolean} canonical @property {Note[]} notes
 */

const BLANK = { key: 0, parent: 0, order: 0, text: "", runs: [], links: [], tags: [], bookmark: "", chapter: "", canonical: false, notes: [] };

/** Fill in the empty fields that a record leaves out. @param {Partial<TreeNode>} record @returns {TreeNode} */
export const nodeOf = (record) => ({ ...BLANK, ...record });

/** @param {TreeNode} [node] */
const shapeOf = (node) => node && `${node.parent} ${node.order} ${node.canonical} ${node.links}`;

export class Tree {
  /** @type {Map<number, TreeNode>} */
  nodes = new Map();
  /** Counts every change. */
  changes = 0;
  /** Counts the changes to anything but text. */
  shape = 0;
  /** @type {Map<number, number[]> | null} */
  #families = null;
  /** @type {Set<number> | null} */
  #canon = null;

  /** @param {number} key @param {TreeNode} [node] */
  set(key, node) {
    const old = this.nodes.get(key);
    if (old === node) return;
    this.changes += 1;
    if (shapeOf(old) !== shapeOf(node)) {
      this.shape += 1;
      this.#families = this.#canon = null;
    }
    if (node) this.nodes.set(key, node);
    else this.nodes.delete(key);
  }

  /** @param {number} key @returns {TreeNode} */
  get(key) {
    return this.nodes.get(key) ?? BLANK;
  }

  get root() {
    return this.children(0)[0];
  }

  /** @param {number} key */
  children(key) {
    if (!this.#families) {
      this.#families = new Map();
      for (const node of [...this.nodes.values()].sort((a, b) => a.order - b.order || a.key - b.key)) {
        if (!this.#families.get(node.parent)?.push(node.key)) this.#families.set(node.parent, [node.key]);
      }
    }
    return this.#families.get(key) ?? [];
  }

  /** All that may follow a node: its children, then its links. @param {number} key */
  ways(key) {
    return [...this.children(key), ...this.get(key).links];
  }

  /** @param {number} key @param {number} next */
  leadsTo(key, next) {
    return this.get(next).parent === key || this.get(key).links.includes(next);
  }

  /** From the root down to the node itself. @param {number} key */
  ancestry(key) {
    const keys = [];
    for (let at = key; at; at = this.get(at).parent) keys.push(at);
    return keys.reverse();
  }

  /** In reading order. @param {number} key @param {(key: number) => number[]} below */
  subtree(key, below = (each) => this.children(each)) {
    const [keys, pending] = [/** @type {number[]} */ ([]), [key]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      keys.push(next);
      for (const child of below(next).toReversed()) pending.push(child);
    }
    return keys;
  }

  /** The nodes that are marked canonical, or lead to one that is. */
  get canon() {
    if (!this.#canon) {
      this.#canon = new Set();
      for (const node of this.nodes.values()) {
        for (let at = node.canonical ? node.key : 0; at && !this.#canon.has(at); at = this.get(at).parent) this.#canon.add(at);
      }
    }
    return this.#canon;
  }

  /** @param {number} key */
  chapterOf(key) {
    return this.get(this.ancestry(key).findLast((each) => this.get(each).chapter) ?? 0).chapter;
  }

  /**
   * Nodes with `query` in their text or marks, or with the tag `#query`.
   * A phrase that spans several nodes is found in the node where it ends.
   * @param {number[]} keys @param {string} query
   */
  search(keys, query) {
    const fold = (/** @type {string} */ text) => text.toLowerCase().replace(/\s+/g, " ").replace(/[‘’]/g, "'");
    const wanted = fold(query.trim());
    return keys.filter((key) => {
      const node = this.get(key);
      if (wanted.startsWith("#") && node.tags.some((tag) => fold(`#${tag}`) === wanted)) return true;
      let above = "";
      for (let at = node.parent, steps = 0; at && steps < 20 && above.length < 2 * wanted.length; at = this.get(at).parent, steps += 1) {
        above = this.get(at).text.slice(-2 * wanted.length) + above;
      }
      const from = Math.max(0, fold(above).length - wanted.length + 1);
      return fold(above + node.text).includes(wanted, from) || fold(`${node.bookmark}\0${node.chapter}`).includes(wanted);
    });
  }
}
