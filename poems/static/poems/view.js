// Keeping the verse in sight: on entering Remix Mode, and from under the toolbar.

import { find } from "./elements.js";

const MARGIN = 12;

/** How far down the window the poem can be seen. On a narrow screen the desk lies over it too. */
export function floor() {
  const covers = [find("#toolbar"), find("#desk")].filter((each) => !each.hidden);
  const middle = find("#poem-text").getBoundingClientRect();
  const tops = covers.map((each) => each.getBoundingClientRect()).filter(({ left, right }) => left < middle.right && middle.left < right);
  return Math.min(window.innerHeight, ...tops.map(({ top }) => top));
}

/** Scrolls this window alone, never a page that has it in a frame. @param {Element} word */
export function keepInSight(word) {
  const { top, bottom } = word.getBoundingClientRect();
  const covered = bottom + MARGIN - floor();
  if (covered > 0) window.scrollBy(0, covered);
  else if (top < 0) window.scrollBy(0, top - MARGIN);
}

/** With the title, unless a picture or an epigraph stands between. Returns the first word to try. */
export function bringVerseIntoView() {
  const verse = find("#poem-text").getBoundingClientRect().top;
  const notice = find("#link-notice");
  // In an embed the link to the game stays above the title.
  const first = [notice, find("#invitation")].find((each) => each.offsetHeight) ?? find(".poem > header");
  const start = first.getBoundingClientRect().top;
  const margin = Math.max(MARGIN, Math.min(0.03 * window.innerWidth, 0.05 * floor(), 44));
  window.scrollBy(0, (verse - start < 0.5 * floor() || first === notice ? start : verse - MARGIN) - margin);
  const word = document.querySelector("#poem-text .chosen") ?? document.querySelector("#poem-text .open");
  if (!(word instanceof HTMLElement)) return find("#more");
  if (notice.hidden) keepInSight(word);
  return word;
}

/** @param {import("./remix.js").Remix} remix */
export function guardView(remix) {
  const [room, toolbar] = [find(".reading-room"), find("#toolbar")];
  function uncover() {
    const focused = document.activeElement;
    if (remix.active && focused?.closest(".poem")) keepInSight(focused);
  }
  room.addEventListener("focusin", uncover);
  new ResizeObserver(() => {
    room.style.setProperty("--toolbar", `${toolbar.offsetHeight}px`);
    uncover();
  }).observe(toolbar);
  find("#desk").addEventListener("toggle", () => {
    if (remix.active && find("#poem-text").getBoundingClientRect().top > floor() - 5 * MARGIN) bringVerseIntoView();
  });
  // A link opens on the verse. A page that is returned to stays where it was.
  if (remix.active && !window.scrollY) bringVerseIntoView();
}
