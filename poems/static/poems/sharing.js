// Sending a link on: by the device's share sheet where it has one, or else by the clipboard.

import { element } from "./elements.js";

/** @param {string} url @param {string} title @returns {Promise<(string | Node)[]>} What to tell the reader. */
export async function sendLink(url, title) {
  const link = element("a", { href: url, target: "_top" }, url.replace(/^https?:\/\//, ""));
  try {
    await navigator.share({ title, url });
    return ["Shared: ", link];
  } catch (error) {
    // Any other error means that there is no sheet, or that a frame or a slow save forbids it.
    if (error instanceof DOMException && error.name === "AbortError") return ["Its link is ", link];
  }
  try {
    await navigator.clipboard.writeText(url);
    return ["Link copied: ", link];
  } catch {
    // Without HTTPS, or without leave, there is no clipboard.
    return ["Copy this link: ", link];
  }
}
