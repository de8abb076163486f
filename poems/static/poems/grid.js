// The joint shares of two menus, with the current row's own shares under them.

import { gridShares, menuShares, range, withOption } from "./arithmetic.js";
import { element, find, whileOpen } from "./elements.js";
import { percent, quoted } from "./wording.js";

/** @typedef {import("./remix.js").Passage} Passage */

/** @param {import("./remix.js").Remix} remix */
export function showGrid(remix) {
  const axes = [find("#grid-rows", HTMLSelectElement), find("#grid-columns", HTMLSelectElement)];
  const frame = find("#grid .cells");
  /** @type {Passage | null} */
  let listed = null;

  const draw = whileOpen(remix, "#grid", (passage) => {
    const isPair = passage.positions.length > 1;
    find("#grid .axes").hidden = frame.hidden = !isPair;
    if (!isPair) {
      find("#grid-note").textContent = "A grid needs two menus, and there is only one here.";
      return;
    }
    if (listed !== passage) {
      listed = passage;
      axes.forEach((select, at) => {
        select.replaceChildren(...passage.positions.map((each) => element("option", {}, `${each.published}, line ${each.line}`)));
        select.selectedIndex = at;
      });
    }
    const hadFocus = frame.contains(document.activeElement);
    frame.replaceChildren(grid(remix, passage, axes[0].selectedIndex, axes[1].selectedIndex));
    if (hadFocus) find('#grid [aria-current="true"]').focus();
  });

  axes.forEach((select, at) =>
    select.addEventListener("change", () => {
      const other = axes[1 - at];
      if (other.selectedIndex === select.selectedIndex) other.selectedIndex = select.selectedIndex ? 0 : 1;
      draw();
    }),
  );
}

/** @param {import("./remix.js").Remix} remix @param {Passage} passage @param {number} rows @param {number} columns */
function grid(remix, passage, rows, columns) {
  const selection = remix.selectionIn(passage);
  const joint = gridShares(passage, selection, rows, columns, remix.temperature);
  const own = menuShares(passage, selection, columns, remix.temperature);
  const highest = Math.max(...joint.flat());
  const [down, across] = [rows, columns].map((axis) => passage.positions[axis].menu.options);
  const [rowOptions, columnOptions] = [down, across].map((all) => range(all.length).filter((at) => !all[at].withdrawn));

  /** @param {import("./remix.js").Option} option @param {string} scope @param {boolean} held */
  const heading = ({ text, origins }, scope, held) =>
    element("th", { scope, class: held ? "held" : "" }, text, " ", element("small", {}, origins.includes("model") ? "model" : "poet"));

  /** @param {number} row @param {number} column */
  function cell(row, column) {
    const share = percent(joint[row][column]);
    const button = element(
      "button",
      {
        type: "button",
        "aria-current": row === selection[rows] && column === selection[columns],
        "aria-label": `${share}: ${down[row].text} with ${across[column].text}`,
      },
      share,
    );
    button.style.setProperty("--weight", String(Math.sqrt(joint[row][column] / highest)));
    button.addEventListener("click", () => remix.take(passage, withOption(withOption(selection, rows, row), columns, column)));
    return element("td", {}, button);
  }

  const [row, column] = [selection[rows], selection[columns]];
  find("#grid-note").textContent =
    `Each cell is a whole reading, your other selections held, and all the cells sum to 100%. ` +
    `A menu holds one row still and makes that row alone sum to 100%. So with ${quoted(down[row].text)}, ` +
    `${quoted(across[column].text)} has ${percent(joint[row][column])} of the grid but ${percent(own[column])} of its menu.`;
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, element("td"), ...columnOptions.map((at) => heading(across[at], "col", at === column)))),
    element(
      "tbody",
      {},
      ...rowOptions.map((at) => element("tr", {}, heading(down[at], "row", at === row), ...columnOptions.map((other) => cell(at, other)))),
    ),
    element(
      "tfoot",
      {},
      element(
        "tr",
        {},
        element("th", { scope: "row" }, down[row].text, " ", element("small", {}, "this row alone")),
        ...columnOptions.map((at) => element("td", {}, percent(own[at]))),
      ),
    ),
  );
}
