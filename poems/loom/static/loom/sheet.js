// The Read view. The writer types in a transparent text area; a mirror under it shows the text with its marks.

import { label, part } from "./elements.js";
import { drawMirror } from "./mirror.js";
import { Recasing } from "./recasing.js";
import { between, difference, shared, size, slice, strung, typed } from "./runs.js";
import { counted, marksOf } from "./wording.js";

/** Nodes in view at first. More would slow every keystroke. */
const WINDOW = 120;
// eslint-disable-next-line no-control-regex
const UNSTORABLE = /[\x00-\x08\x0e-\x1f\ufffe\uffff\p{Surrogate}]/gu;

export class Sheet {
  #area = part("text", HTMLTextAreaElement);
  #first = 0;
  #span = WINDOW;
  #jumps = -1;
  /** The text area's value and selection before an input. */
  #before = { text: "", start: 0, end: 0 };
  /** What was last copied, cut or dragged. Pasting it back keeps its authorship. */
  #carried = typed("");
  #recasing = new Recasing();
  /** Where the selection ends, from when another tab changes the text until that is drawn. @type {{index: number, offset: number} | null} */
  #selectionEnd = null;

  /** @param {import("./workshop.js").Workshop} workshop */
  constructor(workshop) {
    this.workshop = workshop;
    const area = this.#area;
    area.disabled = false; // It starts disabled, because typing before this point would be lost.
    area.addEventListener("beforeinput", (event) => this.#beforeInput(event));
    area.addEventListener("input", (event) => this.#input(/** @type {InputEvent} */ (event)));
    for (const name of ["copy", "cut", "dragstart"]) area.addEventListener(name, () => (this.#carried = this.selection));
    // When a dialog returns the focus, Chromium would put the caret at the start.
    let left = [0, 0];
    area.addEventListener("blur", () => (left = [area.selectionStart, area.selectionEnd]));
    area.addEventListener("focus", () => area.setSelectionRange(this.#caret, left[0] === this.#caret ? left[1] : this.#caret));
    document.addEventListener("selectionchange", () => this.followCaret());
    part("earlier").addEventListener("click", () => this.#widen(Math.min(WINDOW, this.#first)));
    part("later").addEventListener("click", () => this.#widen(0));
    workshop.store.onShift = (key, place) => this.#shift(key, place);
    workshop.watch(() => this.#draw());
  }

  get selection() {
    const { value, selectionStart, selectionEnd } = this.#area;
    if (this.workshop.view.isTree) return typed("");
    return between(strung(this.#nodes), size(value.slice(0, selectionStart)), size(value.slice(0, selectionEnd)));
  }

  followCaret() {
    const area = this.#area;
    if (document.activeElement !== area || area.value !== this.#before.text || area.selectionStart === this.#caret) return;
    if (this.#selectionEnd) return;
    this.#standAt(area.selectionStart);
    this.workshop.changed();
  }

  /** @param {number} units An offset in the text area. */
  #standAt(units) {
    const { index, offset } = this.#pointAt(units);
    this.workshop.trail.stand(index, offset);
  }

  /** An offset in the text area, as a place on the path. @param {number} units */
  #pointAt(units) {
    const nodes = this.#nodes;
    let [index, offset] = [0, size(this.#area.value.slice(0, units))];
    // A boundary belongs to the node before it, unless it is the start of a line.
    for (; index < nodes.length - 1; index += 1) {
      const { text } = nodes[index];
      if (offset < size(text) || (offset === size(text) && text && !text.endsWith("\n"))) break;
      offset -= size(text);
    }
    return { index: this.#first + index, offset };
  }

  /** Keep the caret and the selection on their words when another tab edits a node. @param {number} key @param {(offset: number) => number} place */
  #shift(key, place) {
    const [{ trail, tree, view }, area] = [this.workshop, this.#area];
    if (!trail.keys.includes(key)) return;
    if (!this.#selectionEnd && !view.isTree && trail.keys.every((each) => tree.nodes.has(each))) {
      this.followCaret();
      this.#selectionEnd = area.selectionEnd > area.selectionStart ? this.#pointAt(area.selectionEnd) : { index: trail.at, offset: trail.offset };
    }
    const end = this.#selectionEnd;
    if (trail.key === key) trail.offset = place(trail.offset);
    if (end && trail.keys[end.index] === key) end.offset = place(end.offset);
  }

  get #nodes() {
    const { trail, tree } = this.workshop;
    return trail.keys.slice(this.#first, this.#first + this.#span).map((key) => tree.get(key));
  }

  /** The caret's offset in the text area, in UTF-16 units. */
  get #caret() {
    const { at, offset } = this.workshop.trail;
    return this.#unitsTo(at, offset);
  }

  /** @param {number} index Of a node on the path. @param {number} offset */
  #unitsTo(index, offset) {
    const nodes = this.#nodes.slice(0, index - this.#first + 1);
    return nodes.reduce((sum, { text }, at) => sum + (at < index - this.#first ? text : slice(text, 0, offset)).length, 0);
  }

  /** @param {number} earlier */
  #widen(earlier) {
    this.#first -= earlier;
    this.#span += earlier || WINDOW;
    this.workshop.changed();
  }

  /** @param {InputEvent} event */
  #beforeInput(event) {
    if (event.inputType.startsWith("history")) {
      event.preventDefault();
      this.workshop.act(event.inputType === "historyUndo" ? "undo" : "redo");
      return;
    }
    this.followCaret();
    const { value, selectionStart, selectionEnd } = this.#area;
    const isDrop = event.inputType === "insertFromDrop";
    this.#before = { text: value, start: isDrop ? Infinity : selectionStart, end: isDrop ? 0 : selectionEnd };
  }

  /** @param {InputEvent} event */
  #input(event) {
    const { value, selectionStart, selectionEnd } = this.#area;
    const { store, trail } = this.workshop;
    const before = this.#before;
    const tail = Math.min(before.text.length - before.end, value.length - selectionEnd);
    const { start, end, text } = difference(before.text, value, Math.min(before.start, selectionStart), tail);
    const isCarried = event.inputType?.startsWith("insertFrom") && text === this.#carried.text;
    const put = isCarried ? this.#carried : typed(text.replace(UNSTORABLE, ""));
    const nodes = this.#nodes;
    const splices = shared(nodes.map((node) => size(node.text)), { start, end, ...put }, trail.at - this.#first);
    // If the path has a cycle, the selection may contain one node twice.
    const done = new Set();
    for (const [index, splice] of splices) {
      if (!done.has(nodes[index].key)) store.type(nodes[index].key, isCarried ? splice : this.#recasing.credited(nodes[index], splice));
      done.add(nodes[index].key);
    }
    trail.stand(this.#first + splices[0][0], splices[0][1].start + size(put.text));
    this.#before = { text: value, start: Infinity, end: 0 };
    this.workshop.changed();
  }

  #draw() {
    const { trail, tree, view, jumps } = this.workshop;
    const end = this.#selectionEnd;
    this.#selectionEnd = null;
    this.#area.readOnly = this.workshop.store.isShutOut;
    part("read").hidden = view.isTree;
    if (view.isTree) return;
    if (trail.at < this.#first || trail.at >= this.#first + this.#span || trail.keys.length <= WINDOW) {
      this.#span = WINDOW;
      this.#first = Math.max(0, Math.min(trail.at - WINDOW / 2, trail.keys.length - WINDOW));
    }
    const [area, nodes] = [this.#area, this.#nodes];
    const text = nodes.map((node) => node.text).join("");
    const hasJumped = this.#jumps !== jumps;
    if (area.value !== text || hasJumped) {
      this.#before = { text, start: Infinity, end: 0 };
      area.value = text;
      area.setSelectionRange(this.#caret, end && !hasJumped ? Math.max(this.#caret, this.#unitsTo(end.index, end.offset)) : this.#caret);
    } else if (end) {
      this.#standAt(area.selectionStart); // The same text is in other nodes, as after a split.
    }
    const caret = drawMirror(this.workshop, nodes, trail.at - this.#first);

    const later = trail.keys.length - this.#first - nodes.length;
    part("earlier").hidden = !this.#first;
    part("later").hidden = !later;
    label(part("earlier"), `Show more of the ${counted(this.#first, "node")} before`);
    label(part("later"), `Show more of the ${counted(later, "node")} after`);
    const marks = marksOf(tree, { ...trail.node, chapter: tree.chapterOf(trail.key) });
    if (trail.isLinked) marks.push("↪ reached by a link: the model reads this node’s own ancestry");
    label(part("where"), marks.join("  ·  "));
    this.#jumps = jumps;
    if (hasJumped) this.#reveal(caret);
  }

  /** @param {HTMLElement} current */
  #reveal(current) {
    const paper = part("paper");
    const [frame, { bottom }] = [paper.getBoundingClientRect(), current.getBoundingClientRect()];
    if (bottom < frame.top + 30 || bottom > frame.bottom - 40) paper.scrollTop += bottom - frame.top - 0.6 * frame.height;
  }
}
