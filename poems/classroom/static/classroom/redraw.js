// Bringing a part of the page up to date in place, so that focus, ticks and typing survive.

/** @param {Node} node */
function nameOf(node) {
  if (node instanceof HTMLOptionElement) return `OPTION ${node.value}`;
  return node instanceof Element ? `${node.nodeName} ${node.id}` : node.nodeName;
}

/** Make `old` like `fresh`, keeping each descendant that is in both. @param {Node} old @param {Node} fresh */
function match(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.localName === "noscript") return;
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const wanted = [...fresh.childNodes];
  const spare = [...old.childNodes];
  const kept = wanted.map((child) => {
    const at = spare.findIndex((each) => nameOf(each) === nameOf(child));
    return at < 0 ? null : spare.splice(at, 1)[0];
  });
  for (const child of spare) child.remove();
  wanted.forEach((child, at) => {
    const node = kept[at] ?? child;
    if (node !== child) match(node, child);
    if (node instanceof Element) {
      // An element that is moved loses the focus, so the text before it gives way instead.
      while (old.childNodes[at] instanceof Text) old.childNodes[at].remove();
    }
    if (old.childNodes[at] !== node) old.insertBefore(node, old.childNodes[at] ?? null);
  });
}

/**
 * @param {Element} part An element with an id.
 * @param {string} html The server's page, or that part of it.
 * @returns {boolean} Whether `html` had the part.
 */
export function redraw(part, html) {
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(part.id);
  if (fresh) match(part, fresh);
  return Boolean(fresh);
}
