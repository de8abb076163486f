// Where an open menu stands: beside the lines if there is room, so that it hides none of them.

import { find } from "./elements.js";
import { floor } from "./view.js";

const GAP = 8;
const CLEARANCE = 28;
/** Room for a longer word to be tried in a line that the menu stands beside. */
const SLACK = 40;

/** @param {HTMLElement} menu @param {HTMLElement} word */
export function placeMenu(menu, word) {
  const room = find(".reading-room").getBoundingClientRect();
  const box = word.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;

  let top = Math.max(GAP, Math.min(box.top - 2 * GAP, floor() - GAP - height));
  const [first, last] = textEdges(top, top + height);
  const sides = word.matches(":dir(rtl)")
    ? [first - CLEARANCE - SLACK - width, last + CLEARANCE]
    : [last + CLEARANCE + SLACK, first - CLEARANCE - width];
  let left = sides.find((side) => side >= GAP && side + width <= document.documentElement.clientWidth - GAP);
  if (left === undefined) {
    // The menu may lie over the toolbar, and never over its own line.
    const isAbove = box.bottom + GAP + height > window.innerHeight && box.top - GAP - height > 0;
    top = isAbove ? box.top - GAP - height : box.bottom + GAP;
    left = Math.max(room.left, Math.min(box.left - 2 * GAP, room.right - width));
  }
  menu.style.left = `${left - room.left}px`;
  menu.style.top = `${top - room.top}px`;
  window.scrollBy(0, Math.max(0, Math.min(top + height + GAP - window.innerHeight, box.top - GAP)));
}

/** How far left and right the lines reach between two heights. @param {number} top @param {number} bottom */
function textEdges(top, bottom) {
  const words = document.createRange();
  const boxes = [...document.querySelectorAll("#poem-text .line")].flatMap((line) => {
    const box = line.getBoundingClientRect();
    if (box.bottom < top || box.top > bottom) return [];
    words.selectNodeContents(line);
    return [words.getBoundingClientRect()];
  });
  return [Math.min(...boxes.map(({ left }) => left)), Math.max(...boxes.map(({ right }) => right))];
}
