// A poem quoted in prose gives way to its embed, which has Remix Mode, in a frame as tall as it is.
// The fragment in its address keeps Remix Mode off until the reader turns it on.

import { element } from "./elements.js";

/**
 * Keep a frame as tall as its poem.
 * @param {HTMLIFrameElement} frame
 * @param {string} wanted A selector for what the frame must hold.
 * @returns {boolean} Whether it holds that.
 */
function fit(frame, wanted) {
  const body = frame.contentDocument?.body;
  if (!body?.querySelector(wanted)) return false;
  body.classList.add("within-prose");
  new ResizeObserver(() => (frame.style.height = `${Math.ceil(body.offsetHeight)}px`)).observe(body);
  return true;
}

for (const inset of document.querySelectorAll("[data-embed]")) {
  const [src, title] = ["data-embed", "data-title"].map((name) => inset.getAttribute(name) ?? "");
  const frame = /** @type {HTMLIFrameElement} */ (element("iframe", { src, title }));
  frame.addEventListener("load", () => inset.classList.toggle("playing", fit(frame, "#remix-document")));
  inset.append(frame);
}

// On another project's page the frame is there from the start, and may have loaded already.
for (const frame of document.querySelectorAll("iframe")) {
  if (!("poemFrame" in frame.dataset)) continue;
  frame.addEventListener("load", () => fit(frame, ".poem"));
  fit(frame, ".poem");
}
