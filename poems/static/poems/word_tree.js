// The word tree: 300 sampled readings, drawn as branches as wide as their counts.

import { range, sampler } from "./arithmetic.js";
import { drawing, element, find, onClick, whileOpen } from "./elements.js";
import { LABEL, UNIT, along, commonestThrough, descendants, growTree } from "./tree_layout.js";
import { originOf, pathOf } from "./wording.js";

/**
 * @typedef {import("./remix.js").Passage} Passage
 * @typedef {import("./tree_layout.js").Branch} Branch
 */

const SAMPLES = 300;
const LISTED = 5;
const HEADING = 22;
const LETTER = 6.2; // About how wide a label's letter is, in pixels.

/** @param {import("./remix.js").Remix} remix */
export function showWordTree(remix) {
  const frame = find("#word-tree .tree");
  /** @type {number[][]} */
  let samples = [];
  let sampledAt = "";

  const draw = whileOpen(remix, "#word-tree", (passage) => {
    const settings = [remix.passages.indexOf(passage), remix.temperature, remix.topP].join();
    const isFresh = settings !== sampledAt;
    if (isFresh) {
      const sample = sampler(passage, remix.temperature, remix.topP);
      samples = range(SAMPLES).map(() => sample(Math.random));
      sampledAt = settings;
    }
    const marked = { current: remix.selectionIn(passage), published: remix.selectionIn(passage, remix.published) };
    const root = growTree(samples, Object.values(marked));
    /** @param {Branch} branch */
    const take = (branch) => remix.take(passage, commonestThrough(branch));
    frame.replaceChildren(picture(passage, root, marked, frame.clientWidth, take));
    if (isFresh) find("#word-tree .paths").replaceChildren(...commonest(passage, root, take));
  });

  onClick("#resample", () => {
    sampledAt = "";
    draw();
  });
  window.addEventListener("resize", draw);
}

/**
 * @param {Passage} passage @param {Branch} root @param {Record<string, number[]>} marked
 * @param {number} width @param {(branch: Branch) => void} take
 */
function picture(passage, root, marked, width, take) {
  const column = (width - 2) / passage.positions.length;
  /** Where a branch ends. @param {Branch} branch */
  const endOf = ({ path }) => path.length * column;
  /** The corners of a branch's centre line. The first words have no trunk to leave. @param {Branch} branch */
  function course(branch) {
    const [left, from] = [endOf(branch) - column, branch.path.length > 1 ? branch.source : branch.y];
    return { left, from, bend: left + 0.3 * column, level: left + 0.6 * column, to: branch.y };
  }
  /** @param {Branch} branch */
  function curve(branch, lift = 0) {
    const { left, from, bend, level, to } = course(branch);
    return `${left} ${from - lift}C${bend} ${from - lift} ${bend} ${to - lift} ${level} ${to - lift}H${endOf(branch)}`;
  }
  /** @param {Branch} branch */
  function ribbon(branch) {
    const { left, from, bend, level, to } = course(branch);
    const half = (branch.count * UNIT) / 2;
    return `M${curve(branch, half)}V${to + half}H${level}C${bend} ${to + half} ${bend} ${from + half} ${left} ${from + half}Z`;
  }

  const labels = drawing("g");
  const branches = descendants(root).map((branch) => {
    const option = passage.positions[branch.path.length - 1].menu.options[branch.path[branch.path.length - 1]];
    const thickness = branch.count * UNIT;
    const shape = drawing(
      "g",
      { class: "branch", "data-path": branch.path.join("."), "data-count": branch.count },
      drawing("title", {}, `${option.text}, ${originOf(option)}: ${branch.count} of ${SAMPLES}`),
      drawing("path", { class: "flow", d: ribbon(branch) }),
      drawing("rect", { class: "knot", x: endOf(branch) - 1, y: branch.y - thickness / 2, width: 2, height: thickness }),
    );
    shape.addEventListener("click", () => take(branch));
    if (branch.extent >= LABEL) {
      const label = labelFor(option.text, branch.count, column - 8);
      label.classList.toggle("proposed", option.origins.includes("model"));
      label.setAttribute("transform", `translate(${endOf(branch) - 5} ${branch.y + 4})`);
      label.addEventListener("click", () => take(branch));
      labels.append(label);
    }
    return shape;
  });
  const traces = Object.entries(marked).map(([name, path]) => {
    const d = `M${along(root, path).slice(1).map((branch) => curve(branch)).join("L")}`;
    return drawing("path", { class: `trace ${name}`, d, "data-path": path.join(".") });
  });
  const headings = passage.positions.map(({ line }, at) =>
    drawing("text", { class: "heading", x: (at + 1) * column, y: -10, "text-anchor": "end" }, `line ${line}`),
  );
  const height = root.extent + HEADING;
  const label = "The word tree. The readings drawn most often are listed after it.";
  const frame = { width, height, viewBox: `0 ${-HEADING} ${width} ${height}`, role: "img", "aria-label": label };
  return drawing("svg", frame, ...headings, ...branches, ...traces, labels);
}

/** A word with its count, where there is room for both. @param {string} word @param {number} count @param {number} room */
function labelFor(word, count, room) {
  const label = drawing("text", { class: "branch", "text-anchor": "end" }, word);
  if (`${word} ${count}`.length * LETTER <= room) label.append(drawing("tspan", { class: "count" }, ` ${count}`));
  else if (word.length * LETTER > room) {
    label.setAttribute("textLength", String(room));
    label.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
  return label;
}

/** The tree's way in for a keyboard. @param {Passage} passage @param {Branch} root @param {(branch: Branch) => void} take */
function commonest(passage, root, take) {
  const leaves = descendants(root).filter(({ children, count }) => count && !children.length);
  return leaves
    .sort((a, b) => b.count - a.count)
    .slice(0, LISTED)
    .map((leaf) => {
      const count = element("span", { class: "share" }, `${leaf.count} of ${SAMPLES}`);
      const button = element("button", { type: "button" }, element("bdi", {}, pathOf(passage, leaf.path)), " ", count);
      button.addEventListener("click", () => take(leaf));
      return element("li", {}, button);
    });
}
