// The rank and joint share of the current, the published and the likeliest reading.

import { cellOf, likeliest, rank, shares } from "./arithmetic.js";
import { element, enable, find, onClick, whileOpen } from "./elements.js";
import { same } from "./remix.js";
import { counted, pathOf, percent } from "./wording.js";

/** @param {import("./remix.js").Remix} remix */
export function showStanding(remix) {
  onClick("#likeliest", () => remix.passage && remix.take(remix.passage, likeliest(remix.passage)));
  whileOpen(remix, "#standing", (passage) => {
    const joint = shares(passage.scores, remix.temperature);
    const bracketed = passage.positions.some(({ menu }) => menu.kind === "composed");
    const [current, best] = [remix.selectionIn(passage), likeliest(passage)];
    const readings = Object.entries({
      Current: current,
      [bracketed ? "As published, with each bracket’s first option" : "As published"]: remix.selectionIn(passage, remix.published),
      "The model’s likeliest": best,
    });
    find("#standing tbody").replaceChildren(
      ...readings.map(([name, selection]) =>
        element(
          "tr",
          {},
          element("th", { scope: "row" }, name, " ", element("small", { dir: "auto" }, pathOf(passage, selection))),
          element("td", {}, rank(passage, selection).toLocaleString("en")),
          element("td", {}, percent(joint[cellOf(passage.shape, selection)])),
        ),
      ),
    );
    const count = Array.from(passage.scores).filter(Number.isFinite).length;
    find("#reading-count").textContent = `These menus make ${counted(count, "reading")}.`;
    enable("#likeliest", !same(current, best));
  });
}
