// Opening and working a word's menu, by mouse, touch or keyboard.

import { element, find } from "./elements.js";
import { menuContent } from "./menu_content.js";
import { placeMenu } from "./menu_place.js";
import { keepInSight } from "./view.js";
import { wordAt } from "./words.js";

/** Returns a function that opens a word's menu. @param {import("./remix.js").Remix} remix */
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
    wordAt(position).setAttribute("aria-expanded", "true");
    popover.replaceChildren(...menuContent(remix, position));
    popover.hidden = false;
    keepInSight(wordAt(position));
    place();
    rest();
  }

  /** Put the focus on the option that stands in the line. A bracket as written has none. */
  function rest() {
    (rows().find((row) => row.ariaChecked === "true") ?? rows()[0]).focus({ preventScroll: true });
  }

  // Whichever option has the focus is shown in the line, and the pointer moves the focus.
  popover.addEventListener("focusin", ({ target }) => {
    if (current && target instanceof HTMLElement && target.dataset.option) {
      remix.tryOut({ position: current, option: Number(target.dataset.option) });
    }
  });
  popover.addEventListener("pointermove", ({ target, pointerType }) => {
    const row = pointerType !== "touch" && target instanceof Element && target.closest(".option");
    if (row instanceof HTMLElement && row !== document.activeElement) row.focus({ preventScroll: true });
  });
  popover.addEventListener("pointerleave", ({ pointerType }) => current && pointerType !== "touch" && rest());

  /** @param {boolean} refocus */
  function close(refocus) {
    if (!current) return;
    const word = wordAt(current);
    current = null;
    if (remix.trial) remix.tryOut(null);
    word.removeAttribute("aria-expanded");
    if (refocus) word.focus({ preventScroll: true });
    popover.hidden = true;
  }

  const place = () => current && placeMenu(popover, wordAt(current));

  /** @param {Element | null} row */
  function choose(row) {
    const position = current;
    if (!position || !(row instanceof HTMLElement)) return;
    close(true);
    remix.choose(position, Number(row.dataset.option));
  }

  /** @param {number} start */
  const at = (start) => remix.positions.find(({ menu }) => menu.start === start) ?? null;

  /** @param {import("./remix.js").Position} position @param {string} key */
  function stepFrom(position, key) {
    const word = wordAt(position);
    const words = [...room.querySelectorAll("#poem-text .word.open")];
    const isOnward = (key === "ArrowRight") === word.matches(":dir(ltr)");
    const next = words[words.indexOf(word) + (isOnward ? 1 : -1)];
    close(false);
    (next instanceof HTMLElement ? next : word).focus();
  }

  /** @param {Event} event */
  function positionOf({ target }) {
    const word = target instanceof Element && target.closest("#poem-text .word.open");
    return word instanceof HTMLElement ? at(Number(word.dataset.start)) : null;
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
    const row = all.findIndex((each) => each === document.activeElement);
    /** @type {Record<string, number | undefined>} */
    const moves = { ArrowDown: row + 1, ArrowUp: row - 1, Home: 0, End: -1 };
    const move = moves[event.key];
    const from = position ?? current;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (from && ["ArrowLeft", "ArrowRight"].includes(event.key)) stepFrom(from, event.key);
    else if (position && ["Enter", " ", "ArrowDown"].includes(event.key)) open(position);
    else if (!current) return;
    else if (event.key === "Escape" || event.key === "Tab") close(true);
    else if (move !== undefined) all.at(move % all.length)?.focus();
    else if (event.key === "Enter" || event.key === " ") choose(all[row]);
    else return;
    // Tab goes on from the word to the next one.
    if (event.key !== "Tab") event.preventDefault();
  });
  window.addEventListener("resize", place);
  remix.addEventListener("change", () => {
    // More menus arriving leave an open one open, unless its own options have changed.
    const now = current && remix.cause === "arrival" && at(current.menu.start);
    if (remix.trial) remix.trial = now && current && wordsOf(now) === wordsOf(current) ? { ...remix.trial, position: now } : null;
    if (!now || !current || wordsOf(now) !== wordsOf(current)) close(remix.cause === "arrival");
    else if (now.passage?.key === current.passage?.key) current = now;
    else open(now); // It has joined or left a table, which changes its shares.
  });
  return open;
}

/** @param {import("./remix.js").Position} position */
const wordsOf = ({ menu }) => menu.options.map(({ text }) => text).join("\n");
