// The path being read, and the writer's place on it. It may take links, and so meet a node twice.

import { size } from "./runs.js";

export class Trail {
  /** @type {number[]} */
  keys = [];
  /** The current node's index in `keys`. */
  at = 0;
  /** The caret, within the current node. */
  offset = 0;
  /** The child or link last followed from each node. @type {Map<number, number>} */
  #taken = new Map();
  #shape = -1;

  /** @param {import("./tree.js").Tree} tree */
  constructor(tree) {
    this.tree = tree;
  }

  get key() {
    return this.keys[this.at];
  }

  get node() {
    return this.tree.get(this.key);
  }

  /** The current node and its alternatives. */
  get siblings() {
    return this.at ? this.tree.ways(this.keys[this.at - 1]) : [this.key];
  }

  /** Whether the path to here follows a link, and so differs from the node's own ancestry. */
  get isLinked() {
    return this.keys.some((key, index) => index && index <= this.at && this.tree.get(key).parent !== this.keys[index - 1]);
  }

  /** @param {number} at @param {number} [offset] */
  stand(at, offset) {
    this.at = Math.max(0, Math.min(at, this.keys.length - 1));
    this.offset = offset ?? size(this.node.text);
  }

  /** Go to any node, keeping as much of the path as leads to it. @param {number} key */
  go(key) {
    const ancestry = this.tree.ancestry(this.tree.nodes.has(key) ? key : this.tree.root);
    const onPath = new Set(this.keys);
    const joint = ancestry.findLastIndex((each) => onPath.has(each));
    const behind = this.keys.lastIndexOf(ancestry[joint], this.at);
    const index = behind < 0 ? this.keys.indexOf(ancestry[joint]) : behind;
    if (joint === ancestry.length - 1) this.stand(index);
    else this.#turn([...this.keys.slice(0, index + 1), ...ancestry.slice(joint + 1)]);
  }

  /** Follow a child or link of the node at index `from`. @param {number} key */
  follow(key, from = this.at) {
    if (this.keys[from + 1] === key) this.stand(from + 1);
    else this.#turn([...this.keys.slice(0, from + 1), key]);
  }

  /** After the tree has changed, keep as much of the path as is still there. */
  mend() {
    const { tree } = this;
    if (this.#shape !== tree.shape) {
      this.#shape = tree.shape;
      const [current, start] = [this.key, this.keys.indexOf(tree.root)];
      let [keys, at] = [[tree.root], 0];
      for (const [index, key] of this.keys.entries()) {
        if (!tree.nodes.has(key) || index === start) continue;
        // A split has put nodes in between, or a move has taken this one elsewhere.
        const chain = [key];
        while (chain[0] && !tree.leadsTo(keys[keys.length - 1], chain[0])) chain.unshift(tree.get(chain[0]).parent);
        if (chain[0]) keys.push(...chain);
        else if (index <= this.at) keys = tree.ancestry(key);
        else break;
        if (index <= this.at) at = keys.length - 1;
      }
      this.keys = keys;
      this.stand(at, keys[at] === current ? this.offset : undefined);
    }
    this.offset = Math.min(this.offset, size(this.node.text));
  }

  /** Make the last of `keys` current, and extend the path to the next fork not yet visited. @param {number[]} keys */
  #turn(keys) {
    const [at, met] = [keys.length - 1, new Set(keys)];
    keys.forEach((key, index) => index && this.#taken.set(keys[index - 1], key));
    for (let last = keys[at]; ; ) {
      const ways = this.tree.ways(last);
      last = ways.length === 1 ? ways[0] : (this.#taken.get(last) ?? 0);
      if (!ways.includes(last) || met.has(last)) break;
      keys.push(last);
      met.add(last);
    }
    this.keys = keys;
    this.stand(at);
  }
}
