// Opening, placing and working a word's menu, by mouse, touch or keyboard.

import { element, find } from "./elements.js";
import { menuContent } from "./menu_content.js";
import { wordAt } from "./words.js";

const GAP = 8;

/** @param {import("./remix.js").Remix} remix */
export function offerMenus(remix) {
  const room = find(".reading-room");
  const popover = element("div", { class: "menu", hidden: "" });
  room.append(popover);
  /** @type {import("./remix.js").Position | null} */
  let current = null;

  const rows = () => /** @type {HTMLElement[]} */ ([...popover.querySelectorAll(".option")]);

  /** @param {import("./remix.js").Position} position */
  function open(position) {
    close(false);
    current = position;
    wordAt(position.index).setAttribute("aria-expanded", "true");
    popover.replaceChildren(...menuContent(remix, position));
    popover.hidden = false;
    place();
    (rows().find((row) => row.ariaChecked === "true") ?? rows()[0]).focus({ preventScroll: true });
    popover.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} refocus */
  function close(refocus) {
    if (!current) return;
    const word = wordAt(current.index);
    current = null;
    word.removeAttribute("aria-expanded");
    if (refocus) word.focus({ preventScroll: true });
    popover.hidden = true;
  }

  /** Under the word, or over it where the toolbar leaves no room. */
  function place() {
    if (!current) return;
    const word = wordAt(current.index).getBoundingClientRect();
    const frame = room.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = popover;
    const floor = Math.min(window.innerHeight, find("#toolbar").getBoundingClientRect().top);
    const above = word.bottom + GAP + height > floor && word.top - GAP - height > 0;
    const left = Math.min(word.left - frame.left - 2 * GAP, frame.width - width);
    popover.style.left = `${Math.max(0, left)}px`;
    popover.style.top = `${(above ? word.top - GAP - height : word.bottom + GAP) - frame.top}px`;
  }

  /** @param {Element | null} row */
  function choose(row) {
    const position = current;
    if (!position || !(row instanceof HTMLElement)) return;
    close(true);
    remix.choose(position, Number(row.dataset.option));
  }

  /** @param {Event} event */
  function positionOf({ target }) {
    const word = target instanceof Element && target.closest("#poem-text .word.open");
    return word instanceof HTMLElement ? remix.positions[Number(word.dataset.menu)] : null;
  }

  // On the room and not the document, which gets no clicks from Safari on a phone.
  room.addEventListener("click", (event) => {
    const position = positionOf(event);
    if (position && position === current) close(true);
    else if (position) open(position);
    else if (event.target instanceof Element) choose(event.target.closest(".option"));
  });
  document.addEventListener("pointerdown", (event) => {
    if (!event.composedPath().includes(popover) && !positionOf(event)) close(false);
  });
  room.addEventListener("keydown", (event) => {
    const position = positionOf(event);
    const all = current ? rows() : [];
    const at = all.findIndex((row) => row === document.activeElement);
    /** @type {Record<string, number | undefined>} */
    const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 };
    const move = moves[event.key];
    if (position && ["Enter", " ", "ArrowDown"].includes(event.key)) open(position);
    else if (!current) return;
    else if (event.key === "Escape" || event.key === "Tab") close(true);
    else if (move !== undefined) all.at(move % all.length)?.focus();
    else if (event.key === "Enter" || event.key === " ") choose(all[at]);
    else return;
    // Tab goes on from the word to the next one.
    if (event.key !== "Tab") event.preventDefault();
  });
  window.addEventListener("resize", place);
  remix.addEventListener("change", () => close(false));
}
