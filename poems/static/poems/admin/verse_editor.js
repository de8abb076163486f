// The verse editor: a plain text area with line numbers, Tab, Ctrl-I and a paste that keeps its shape.

import { element } from "../elements.js";
import { askAdmin } from "./requests.js";
import { indent, italicise } from "./verse_edits.js";

/** @param {HTMLTextAreaElement} area @param {import("./verse_edits.js").Edit} edit */
function apply(area, { start, end, text, from, to }) {
  if (area.value.slice(start, end) === text) return;
  area.focus();
  area.setSelectionRange(start, end);
  // Only execCommand keeps the browser's own Undo.
  if (!document.execCommand(text ? "insertText" : "delete", false, text)) {
    area.setRangeText(text);
    area.dispatchEvent(new Event("input", { bubbles: true }));
  }
  area.setSelectionRange(from, to);
  area.dispatchEvent(new Event("change", { bubbles: true })); // Autosave and the preview listen for this.
}

/** Numbered as the site numbers them: blank lines and headings are not. @param {HTMLTextAreaElement} area */
function numberLines(area) {
  const gutter = element("div", { class: "verse-editor__numbers", "aria-hidden": "true" });
  const frame = element("div", { class: "verse-editor" }, gutter);
  area.before(frame);
  frame.append(area);
  const least = area.rows;
  function update() {
    let count = 0;
    const lines = area.value.split("\n");
    gutter.textContent = lines.map((line) => (line.trim() && !/^#{1,6} +\S/.test(line) ? (count += 1) : "")).join("\n");
    area.rows = Math.max(least, lines.length + 1);
  }
  area.addEventListener("input", update);
  update();
}

/** @param {HTMLTextAreaElement} area */
function handleKeys(area) {
  let tabLeaves = false;
  area.addEventListener("focus", () => (tabLeaves = false));
  area.addEventListener("keydown", (event) => {
    const { value, selectionStart: start, selectionEnd: end } = area;
    const command = event.ctrlKey || event.metaKey;
    if (area.readOnly || event.altKey || event.key === "Shift") return;
    if (event.key === "Tab" && !tabLeaves && !command) apply(area, indent(value, start, end, event.shiftKey));
    else if (event.key.toLowerCase() === "i" && command && !event.shiftKey) apply(area, italicise(value, start, end));
    else {
      tabLeaves = event.key === "Escape";
      return;
    }
    event.preventDefault();
  });
}

/** @param {HTMLTextAreaElement} area */
function handlePaste(area) {
  area.addEventListener("paste", async (event) => {
    const [html, plain] = ["text/html", "text/plain"].map((kind) => event.clipboardData?.getData(kind) ?? "");
    if (!html || area.readOnly) return;
    event.preventDefault();
    const { selectionStart: start, selectionEnd: end } = area;
    area.readOnly = true;
    const reply = await askAdmin(area.dataset.verseEditor ?? "", html).catch(() => null);
    area.readOnly = false;
    // Within a line, the spaces around a few copied words are the plain text's.
    const [, before = "", after = ""] = /^( ?)\S(?:.*\S)?( ?)$/.exec(plain) ?? [];
    const verse = reply?.text ? (/^\s/.test(reply.text) ? "" : before) + reply.text + after : plain;
    const text = verse.replace(/\r\n?/g, "\n");
    apply(area, { start, end, text, from: start + text.length, to: start + text.length });
  });
}

function setUpNewAreas() {
  for (const area of document.querySelectorAll(":not(.verse-editor) > textarea[data-verse-editor]")) {
    if (area instanceof HTMLTextAreaElement) for (const add of [numberLines, handleKeys, handlePaste]) add(area);
  }
}

// Wagtail adds a block of verse, or a witness, after the page has loaded.
new MutationObserver(setUpNewAreas).observe(document.body, { childList: true, subtree: true });
setUpNewAreas();
