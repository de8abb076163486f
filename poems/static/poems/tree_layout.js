// Sampled readings as a tree, and where each branch goes down the page.

/**
 * @typedef {object} Branch
 * @property {number[]} path The options chosen so far.
 * @property {number} count
 * @property {Branch[]} children
 * @property {boolean} marked Whether a marked path runs through it.
 * @property {number} extent The height that it and its children take.
 * @property {number} y Its centre.
 * @property {number} source Where its flow leaves its parent.
 */

/** Pixels for one sample. */
export const UNIT = 0.9;
/** The least height in which a word can be written. */
export const LABEL = 15;
const LEAF_GAP = 0.8;
// A branch drawn this often is given room for its word.
const NAMED_FROM = 5;

/** @param {number[]} path @returns {Branch} */
const sprout = (path) => ({ path, count: 0, children: [], marked: false, extent: 0, y: 0, source: 0 });

/**
 * Marked paths get their branches even if no sample took them.
 * @param {number[][]} samples @param {number[][]} marked
 */
export function growTree(samples, marked) {
  const root = sprout([]);
  for (const sample of samples) for (const branch of along(root, sample)) branch.count += 1;
  for (const path of marked) for (const branch of along(root, path)) branch.marked = true;
  measure(root);
  arrange(root, 0);
  return root;
}

/** The branches from the root to the end of `path`, grown where missing. @param {Branch} root @param {number[]} path */
function along(root, path) {
  const branches = [root];
  path.forEach((option, depth) => {
    const { children } = branches[depth];
    const found = children.find((child) => child.path[depth] === option) ?? sprout(path.slice(0, depth + 1));
    if (!children.includes(found)) children.push(found);
    branches.push(found);
  });
  return branches;
}

/**
 * The branches of any path, leaving the tree as it is. Where no sample went, the path runs on just
 * under the last branch that one took.
 * @param {Branch} root @param {number[]} path
 */
export function follow(root, path) {
  let parent = root;
  return path.map((option, depth) => {
    const y = parent.extent ? parent.y + parent.extent / 2 : parent.y;
    const stray = { ...sprout(path.slice(0, depth + 1)), y, source: parent.y };
    parent = parent.children.find((child) => child.path[depth] === option) ?? stray;
    return parent;
  });
}

/** Every branch below `branch`, parents first. @param {Branch} branch @returns {Branch[]} */
export const descendants = (branch) => branch.children.flatMap((child) => [child, ...descendants(child)]);

/** The whole reading that follows `branch` by its most travelled children. @param {Branch} branch @returns {number[]} */
export function commonestThrough({ path, children }) {
  if (!children.length) return path;
  return commonestThrough(children.reduce((top, child) => (child.count > top.count ? child : top)));
}

/** @param {Branch} branch */
function measure(branch) {
  branch.children.sort((a, b) => a.path[branch.path.length] - b.path[branch.path.length]);
  branch.children.forEach(measure);
  const least = branch.marked || branch.count >= NAMED_FROM ? LABEL : 0;
  branch.extent = Math.max(least, branch.count * UNIT + LEAF_GAP, extentOf(branch.children));
}

/** @param {Branch[]} branches */
const extentOf = (branches) => branches.reduce((total, { extent }) => total + extent, 0);

/** @param {Branch} branch @param {number} top */
function arrange(branch, top) {
  branch.y = top + branch.extent / 2;
  let next = branch.y - extentOf(branch.children) / 2;
  let source = branch.y - (branch.count * UNIT) / 2;
  for (const child of branch.children) {
    child.source = source + (child.count * UNIT) / 2;
    source += child.count * UNIT;
    arrange(child, next);
    next += child.extent;
  }
}
