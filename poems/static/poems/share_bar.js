// A share as a bar.

import { element } from "./elements.js";

/** With `before`, a thinner bar above it shows what the share was. @param {number} share @param {number} [before] */
export function shareBar(share, before) {
  const bar = element("span", { class: "bar" });
  for (const [name, width] of Object.entries({ before, now: share })) {
    if (width === undefined) continue;
    const part = bar.appendChild(element("span", { class: name }));
    part.style.width = `${100 * width}%`;
  }
  return bar;
}
