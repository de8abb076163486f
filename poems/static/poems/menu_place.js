// Where an open menu stands: beside the lines if there is room, so that it hides none of them.

import { find } from "./elements.js";

const GAP = 8;
const CLEARANCE = 28;

/** @param {HTMLElement} menu @param {HTMLElement} word */
export function placeMenu(menu, word) {
  const room = find(".reading-room").getBoundingClientRect();
  const box = word.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const floor = Math.min(window.innerHeight, find("#toolbar").getBoundingClientRect().top);

  let top = Math.max(GAP, Math.min(box.top - 2 * GAP, floor - GAP - height));
  const [first, last] = textEdges(top, top + height);
  const sides = [last + CLEARANCE, first - CLEARANCE - width];
  if (word.matches(":dir(rtl)")) sides.reverse();
  let left = sides.find((side) => side >= GAP && side + width <= document.documentElement.clientWidth - GAP);
  if (left === undefined) {
    const isAbove = box.bottom + GAP + height > floor && box.top - GAP - height > 0;
    top = isAbove ? box.top - GAP - height : box.bottom + GAP;
    left = Math.max(room.left, Math.min(box.left - 2 * GAP, room.right - width));
  }
  menu.style.left = `${left - room.left}px`;
  menu.style.top = `${top - room.top}px`;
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
