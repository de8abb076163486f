// A presenter's remote steps through the lesson, and the gap in hand stays in view.

import { find } from "../poems/elements.js";
import "./live.js";

/** @type {Record<string, string>} */
const KEYS = { ArrowRight: "#on", PageDown: "#on", ArrowLeft: "#back", PageUp: "#back" };

addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  find(KEYS[event.key]).click();
});

let chartId = "";

function centreOnGap() {
  const id = document.querySelector(".chart")?.id ?? "";
  const gap = document.querySelector("#poem [aria-current]");
  if (gap && id !== chartId) {
    const poem = find("#poem");
    poem.scrollTop += gap.getBoundingClientRect().top - poem.getBoundingClientRect().top - poem.clientHeight / 2;
  }
  chartId = id;
}

find("#live").addEventListener("redrawn", centreOnGap);
centreOnGap();
