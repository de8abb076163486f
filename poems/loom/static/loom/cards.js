// Nodes as cards to press, in the desk's lists.

import { button, element } from "./elements.js";
import { handsOf, marksOf, quoted } from "./wording.js";

/** @param {import("./tree.js").Tree} tree @param {number} key @param {() => unknown} act @param {(string | false)[]} facts */
export function card(tree, key, act, ...facts) {
  const node = tree.get(key);
  const about = [...facts, handsOf(node), ...marksOf(tree, node)].filter(Boolean).join(" · ");
  return button("loom-card", act, quoted(node), element("small", "", about));
}

/** @param {string} title @param {import("./elements.js").Child[]} items @param {number} total */
export function section(title, items, total = items.length) {
  if (!items.length) return undefined;
  const more = total > items.length && element("p", "loom-aside", `And ${(total - items.length).toLocaleString("en")} more.`);
  return element("section", "", element("h2", "", title), ...items, more);
}
