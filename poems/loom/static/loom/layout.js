// Where each node of the tree is drawn: depth from left to right, and each leaf on a row of its own.

export const CARD = { width: 216, height: 70 };
export const PITCH = { x: 264, y: 84 };

/** @typedef {{key: number, x: number, y: number, parent?: Place, hidden: number}} Place */

/**
 * @param {import("./tree.js").Tree} tree @param {number} top
 * @param {Set<number>} collapsed @param {boolean} canonOnly
 */
export function layOut(tree, top, collapsed, canonOnly) {
  const below = (/** @type {number} */ key) =>
    collapsed.has(key) ? [] : tree.children(key).filter((child) => !canonOnly || tree.canon.has(child));
  /** @type {Map<number, Place>} */
  const places = new Map();
  let [rows, width] = [0, 0];
  for (const key of tree.subtree(top, below)) {
    const parent = places.get(tree.get(key).parent);
    const place = { key, parent, x: parent ? parent.x + PITCH.x : 0, y: rows * PITCH.y, hidden: collapsed.has(key) ? tree.subtree(key).length - 1 : 0 };
    places.set(key, place);
    width = Math.max(width, place.x + CARD.width);
    if (!below(key).length) rows += 1;
  }
  for (const place of [...places.values()].reverse()) {
    const children = below(place.key);
    const [first, last] = [places.get(children[0]), places.get(children[children.length - 1])];
    if (first && last) place.y = (first.y + last.y) / 2;
  }
  return { places, width, height: (rows - 1) * PITCH.y + CARD.height };
}
