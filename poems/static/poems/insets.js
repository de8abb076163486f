// A poem quoted in prose gives way to its embed, which has Remix Mode, in a frame as tall as it is.
// The fragment in its address keeps Remix Mode off until the reader turns it on.

import { element } from "./elements.js";

for (const inset of document.querySelectorAll("[data-embed]")) {
  const [src, title] = ["data-embed", "data-title"].map((name) => inset.getAttribute(name) ?? "");
  const frame = /** @type {HTMLIFrameElement} */ (element("iframe", { src, title }));
  frame.addEventListener("load", () => {
    const body = frame.contentDocument?.body;
    if (!body?.querySelector("#remix-document")) return;
    body.classList.add("within-prose");
    new ResizeObserver(() => (frame.style.height = `${Math.ceil(body.offsetHeight)}px`)).observe(body);
    inset.classList.add("playing");
  });
  inset.append(frame);
}
