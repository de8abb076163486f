// The state of Remix Mode. It knows nothing of the page; the page listens for "change".

import { SHIFT, menuScores, sampler, selectionOf, shares, totalVariation } from "./arithmetic.js";

/**
 * @typedef {{text: string, origins: string[], sigla?: string[], withdrawn?: boolean, score?: number,
 *   keeps?: string[], by?: string}} Option
 * @typedef {{start: number, end: number, kind: string, options: Option[], pinned?: boolean,
 *   closed?: boolean, form?: string[]}} Menu
 * @typedef {{start: number, end: number, menus: Menu[], unscored_menus?: Menu[], word_menus?: Menu[],
 *   scores: (number | null)[] | null}} StoredPassage
 * @typedef {(string | null)[][]} Numbering As in `scoring/selection.py`.
 * @typedef {{text: string, checksum: string, table: string, link?: string, passages: StoredPassage[],
 *   precision?: {nats: number}, complete?: boolean, earlier?: Record<string, Numbering>}} RemixDocument
 *
 * @typedef {import("./arithmetic.js").Table & {positions: Position[], first: number, last: number, key: string}} Passage
 *   A passage that has a table; `first` and `last` are line numbers. `key` is the same in a later document if the table is.
 * @typedef {object} Position
 * @property {number} index Its place among all the poem's menus.
 * @property {Menu} menu
 * @property {string} published
 * @property {number} line
 * @property {Passage | null} passage Null for a menu that is in no table.
 * @property {boolean} isWord Whether it is a word menu, whose options were each scored as the only change.
 *
 * @typedef {{position: Position, option: number}} Trial
 * @typedef {"choose" | "sample" | "restore" | "undo" | "redo" | "path" | "address" | "mode"
 *   | "weighting" | "passage" | "arrival"} Cause
 */

/** The choice that leaves a poet's own bracket as written, with none of its options preferred. */
export const AS_WRITTEN = -1;

/** @param {Menu} menu @returns {number} */
export const publishedChoice = (menu) => (menu.kind === "composed" ? AS_WRITTEN : 0);

/** @param {number[]} one @param {number[]} other */
export const same = (one, other) => one.every((choice, at) => choice === other[at]);

/** @param {Menu} menu @param {number} option */
export const keepsForm = ({ form = [], options }, option) => form.every((kind) => options[option].keeps?.includes(kind));

export class Remix extends EventTarget {
  active = false;
  temperature = 1;
  topP = 1;
  keepForm = false;
  /** The positions whose shares the last change moved. @type {Set<Position>} */
  shifted = new Set();
  /** @type {Cause} */
  cause = "mode";
  /** @type {number[][]} */
  past = [];
  /** @type {number[][]} */
  future = [];

  /** @type {Trial | null} */
  trial = null;
  /** What the reader last chose from each menu, by its start. @type {Map<number, number>} */
  #picked = new Map();

  checksum = "";
  /** The text, as offsets count it. @type {string[]} */
  characters = [];
  isComplete = true;
  /** What a link that chooses by number may call these menus. @type {(string | undefined)[]} */
  names = [];
  /** @type {Record<string, Numbering>} */
  earlier = {};
  error = 0;
  /** @type {Position[]} */
  positions = [];
  /** @type {Passage[]} */
  passages = [];
  passageCount = 0;
  /** The passage that the instruments show. @type {Passage | undefined} */
  passage;
  /** @type {number[]} */
  published = [];
  choices = this.published;
  previous = this.published;

  /** @param {RemixDocument} stored */
  constructor(stored) {
    super();
    this.load(stored);
  }

  /** Take a later document for the same text. Selections and their history carry over. @param {RemixDocument} stored */
  load(stored) {
    const known = new Map(this.positions.map((position) => [position.menu.start, position]));
    Object.assign(this, unpack(stored));
    this.checksum = stored.checksum;
    this.characters = [...stored.text];
    this.isComplete = stored.complete ?? true;
    this.names = [stored.table, stored.link];
    this.earlier = stored.earlier ?? {};
    this.error = stored.precision?.nats ?? 0;
    this.passageCount = stored.passages.length;
    this.passage = this.passages.find(({ first }) => first === this.passage?.first) ?? this.passages[0];
    this.published = this.positions.map(({ menu }) => publishedChoice(menu));

    /** @param {number[]} choices */
    const carried = (choices) =>
      this.positions.map(({ menu }) => {
        const was = known.get(menu.start);
        const text = was?.menu.options[choices[was.index]]?.text;
        return Math.max(publishedChoice(menu), menu.options.findIndex((option) => option.text === text));
      });
    this.past = this.past.map(carried);
    this.future = this.future.map(carried);
    [this.previous, this.choices] = [carried(this.previous), carried(this.choices)];
    this.#announce("arrival");
  }

  /** Call `draw` now and after every change. @param {() => void} draw */
  watch(draw) {
    this.addEventListener("change", draw);
    draw();
  }

  /** The positions that do not stand as published. */
  get substituted() {
    return this.positions.filter(({ index }) => this.choices[index] !== this.published[index]);
  }

  /** @param {Position} position @returns {Option | undefined} */
  optionAt({ menu, index }) {
    return menu.options[this.choices[index]];
  }

  /** @param {Position} position */
  textAt(position) {
    return this.optionAt(position)?.text ?? position.published;
  }

  /** A passage's choices as a cell of its table. @param {Passage} passage */
  selectionIn(passage, choices = this.choices) {
    return passage.positions.map(({ index }) => Math.max(0, choices[index]));
  }

  /** @param {Position} position */
  sharesAt(position, choices = this.choices) {
    const scores = this.scoresAt(position, choices);
    return scores.length ? shares(scores, this.temperature) : null;
  }

  /** The scores of a menu's options as it now stands; none if no model has weighed it. @param {Position} position */
  scoresAt(position, choices = this.choices) {
    const { passage, menu } = position;
    if (position.isWord) return menu.options.map(({ score }) => score ?? -Infinity);
    return passage ? menuScores(passage, this.selectionIn(passage, choices), passage.positions.indexOf(position)) : [];
  }

  /** A table without the readings that break the form, while it is to be kept. @param {Passage} passage */
  allowedIn({ shape, scores, positions }) {
    /** @param {number} cell */
    const isAllowed = (cell) => selectionOf(shape, cell).every((option, axis) => keepsForm(positions[axis].menu, option));
    return { shape, scores: this.keepForm ? Array.from(scores, (score, cell) => (isAllowed(cell) ? score : -Infinity)) : scores };
  }

  /** Draws readings of a table at the present settings. @param {Passage} passage */
  samplerOf(passage) {
    return sampler(this.allowedIn(passage), this.temperature, this.topP);
  }

  /** Show an option in its line without choosing it; with none, stop. @param {Trial | null} trial */
  tryOut(trial) {
    this.trial = trial;
    this.dispatchEvent(new Event("trial"));
  }

  /** @param {Position} position @param {number} option */
  choose(position, option) {
    this.passage = position.passage ?? this.passage;
    this.#picked.set(position.menu.start, option);
    this.go(this.choices.map((choice, at) => (at === position.index ? option : choice)), "choose");
  }

  /** Take a whole reading of one passage. @param {Passage} passage @param {number[]} selection */
  take(passage, selection) {
    this.go(placed(this.choices, passage, selection), "path");
  }

  /**
   * Each passage is drawn on its own, and what the reader chose outside the tables stays.
   * A bracket that no model has weighed is drawn evenly, unless she chose from it and there is a table to draw.
   */
  sample(random = Math.random) {
    let choices = this.positions.map(({ menu, index, isWord }) => {
      const isHers = this.choices[index] !== this.published[index] && this.#picked.get(menu.start) === this.choices[index];
      return isWord || (isHers && this.passages.length) ? this.choices[index] : Math.floor(random() * menu.options.length);
    });
    for (const passage of this.passages) {
      choices = placed(choices, passage, this.samplerOf(passage)(random));
    }
    this.go(choices, "sample");
  }

  restore() {
    this.go(this.published, "restore");
  }

  undo() {
    this.#step(this.past, this.future, "undo");
  }

  redo() {
    this.#step(this.future, this.past, "redo");
  }

  /** @param {number[]} choices @param {Cause} cause */
  go(choices, cause) {
    if (!same(choices, this.choices)) {
      this.past.push(this.choices);
      this.future = [];
    }
    this.#show(choices, cause);
  }

  /** Take an address's choices. Undo does not lead out of the first. @param {number[]} choices */
  arriveAt(choices) {
    if (this.past.length || this.future.length) this.go(choices, "address");
    else this.#show(choices, "address");
  }

  /** Outside Remix Mode the poem stands as published; Undo brings a remix back. @param {boolean} active */
  setActive(active) {
    this.active = active;
    this.go(active ? this.choices : this.published, "mode");
  }

  /** @param {{temperature?: number, topP?: number, keepForm?: boolean}} settings */
  setWeighting(settings) {
    Object.assign(this, settings);
    this.#announce("weighting");
  }

  /** @param {Passage} passage */
  turnTo(passage) {
    this.passage = passage;
    this.#announce("passage");
  }

  /** @param {number[][]} from @param {number[][]} to @param {Cause} cause */
  #step(from, to, cause) {
    const choices = from.pop();
    if (!choices) return;
    to.push(this.choices);
    this.#show(choices, cause);
  }

  /** @param {number[]} choices @param {Cause} cause */
  #show(choices, cause) {
    this.previous = ["restore", "mode", "address"].includes(cause) ? choices : this.choices;
    this.choices = choices;
    this.#announce(cause);
  }

  /** @param {Cause} cause */
  #announce(cause) {
    this.cause = cause;
    this.shifted = new Set(
      this.passages.flatMap(({ positions }) => positions).filter((position) => {
        const [before, after] = [this.sharesAt(position, this.previous), this.sharesAt(position)];
        return before && after && totalVariation(before, after) >= SHIFT;
      }),
    );
    this.dispatchEvent(new Event("change"));
  }
}

/** @param {number[]} choices @param {Passage} passage @param {number[]} selection */
function placed(choices, passage, selection) {
  const all = [...choices];
  passage.positions.forEach(({ index }, axis) => (all[index] = selection[axis]));
  return all;
}

/** @param {RemixDocument} stored */
function unpack(stored) {
  const characters = Array.from(stored.text); // Offsets count code points, not UTF-16 units.
  const lineStarts = [0];
  for (const line of stored.text.split("\n")) {
    const start = lineStarts.pop() ?? 0;
    lineStarts.push(...(line.trim() ? [start] : []), start + Array.from(line).length + 1);
  }
  /** @param {number} offset */
  const lineOf = (offset) => lineStarts.findIndex((start) => start > offset);

  /** @type {Position[]} */
  const positions = [];
  /** @type {Passage[]} */
  const passages = [];
  for (const { start, end, menus, unscored_menus: unscored = [], word_menus: words = [], scores } of stored.passages) {
    /** @type {Passage} */
    const passage = {
      shape: menus.map((menu) => menu.options.length),
      scores: Float64Array.from(scores ?? [], (score) => score ?? -Infinity),
      positions: [],
      first: lineOf(start),
      last: lineOf(end - 1),
      key: JSON.stringify(menus.map((menu) => [menu.start, menu.options.map(({ text }) => text)])),
    };
    if (menus.length) passages.push(passage);
    for (const menu of [...menus, ...unscored, ...words].sort((a, b) => a.start - b.start)) {
      const position = {
        index: positions.length,
        menu,
        published: characters.slice(menu.start, menu.end).join(""),
        line: lineOf(menu.start),
        passage: menus.includes(menu) ? passage : null,
        isWord: words.includes(menu),
      };
      positions.push(position);
      position.passage?.positions.push(position);
    }
  }
  return { positions, passages };
}
