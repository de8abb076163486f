// The open words in the poem, and the list of substitutions under it.

import { element, find } from "./elements.js";
import { originOf, quoted } from "./wording.js";

/** @typedef {import("./remix.js").Remix} Remix */

/** The server marks each word, so no offset is counted here. @param {number} index */
export const wordAt = (index) => find(`#poem-text [data-menu="${index}"]`);

/** @param {Remix} remix */
export function showWords(remix) {
  // Descriptions stand outside the poem, so that it reads and copies straight through.
  const descriptions = element("div", { hidden: "" });
  find(".reading-room").append(descriptions);

  for (const position of remix.positions.filter(({ menu }) => !menu.closed)) {
    const word = wordAt(position.index);
    const published = [...word.childNodes];
    const description = element("span", { id: `about-word-${position.index}` });
    descriptions.append(description);
    const asButton = { role: "button", tabindex: "0", "aria-haspopup": "menu", "aria-describedby": description.id };

    let drawn = "";
    remix.watch(() => {
      const choice = remix.choices[position.index];
      const shifted = remix.shifted.has(position);
      const state = [remix.active, choice, shifted].join();
      if (state === drawn) return;
      drawn = state;

      const option = choice === remix.published[position.index] ? undefined : remix.optionAt(position);
      word.replaceChildren(...(option ? [option.text] : published));
      word.classList.toggle("open", remix.active);
      word.classList.toggle("chosen", Boolean(option));
      word.classList.toggle("shifted", shifted);
      for (const [name, value] of Object.entries(asButton)) {
        if (!remix.active) word.removeAttribute(name);
        else if (!word.hasAttribute(name)) word.setAttribute(name, value);
      }
      description.textContent =
        (option ? `Your selection: ${originOf(option)}, in place of ${quoted(position.published)}.` : "As published.") +
        (shifted ? " Its shares have shifted." : "");
    });
  }
}

/** @param {Remix} remix */
export function listSubstitutions(remix) {
  remix.watch(() => {
    const entries = remix.substituted.map((position) => {
      const option = position.menu.options[remix.choices[position.index]];
      const change = element(
        "span",
        {},
        element("bdi", { class: "selected" }, option.text),
        " for ",
        element("bdi", { class: "original" }, position.published),
      );
      const where = element("span", { class: "where" }, `Line ${position.line}`);
      return element("li", {}, where, " ", change, " ", element("span", { class: "origin" }, originOf(option)));
    });
    find("#apparatus ol").replaceChildren(...entries);
    find("#apparatus").hidden = !entries.length;
    find(".reading-room").classList.toggle("remixed", entries.length > 0);
  });
}
