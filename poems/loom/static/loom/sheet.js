// The Read view. The writer types in a transparent text area; a mirror under it shows the text with its marks.

import { label, part } from "./elements.js";
import { drawMirror } from "./mirror.js";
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
    const nodes = this.#nodes;
    let [index, offset] = [0, size(area.value.slice(0, area.selectionStart))];
    // A boundary belongs to the node before it, unless it is the start of a line.
    for (; index < nodes.length - 1; index += 1) {
      const { text } = nodes[index];
      if (offset < size(text) || (offset === size(text) && text && !text.endsWith("\n"))) break;
      offset -= size(text);
    }
    this.workshop.trail.stand(this.#first + index, offset);
    this.workshop.changed();
  }

  get #nodes() {
    const { trail, tree } = this.workshop;
    return trail.keys.slice(this.#first, this.#first + this.#span).map((key) => tree.get(key));
  }

  /** The caret's offset in the text area, in UTF-16 units. */
  get #caret() {
    const { at, node, offset } = this.workshop.trail;
    return this.#nodes.slice(0, at - this.#first).reduce((sum, each) => sum + each.text.length, slice(node.text, 0, offset).length);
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
      if (!done.has(nodes[index].key)) store.type(nodes[index].key, splice);
      done.add(nodes[index].key);
    }
    trail.stand(this.#first + splices[0][0], splices[0][1].start + size(put.text));
    this.#before = { text: value, start: Infinity, end: 0 };
    this.workshop.changed();
  }

  #draw() {
    const { trail, tree, view, jumps } = this.workshop;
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
      area.setSelectionRange(this.#caret, this.#caret);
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
