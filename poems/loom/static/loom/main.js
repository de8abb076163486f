// The workshop's page, put together.

import { commandsFor } from "./commands.js";
import { all, part } from "./elements.js";
import { showFind } from "./find.js";
import { listenToKeys } from "./keys.js";
import { Sheet } from "./sheet.js";
import { setUpTabs } from "./tabs.js";
import { Visualize } from "./visualize.js";
import { showWays } from "./ways.js";
import { Workshop } from "./workshop.js";

const address = document.getElementById("loom")?.dataset.address ?? "";
const workshop = new Workshop(address, JSON.parse(part("news").textContent ?? ""));
const sheet = new Sheet(workshop);
const commands = commandsFor(workshop, sheet, new Visualize(workshop));

/** @param {string} name */
function run(name, argument = "") {
  sheet.followCaret(); // The browser may report a caret move only after the next key press.
  commands[name](argument);
}

showWays(workshop);
showFind(workshop);
setUpTabs(workshop);
listenToKeys(run);
for (const control of all("[data-close], [data-do], [data-tool]")) {
  control.addEventListener("click", () => {
    const { close, do: name, tool } = control.dataset;
    if (control.ariaDisabled === "true") return;
    if (close !== undefined) control.closest("dialog")?.close();
    if (name || tool) run(name ?? "tool", tool);
  });
}

const shading = part("shading", HTMLSelectElement);
shading.value = workshop.view.shading;
shading.addEventListener("change", () => workshop.look({ shading: shading.value }));
workshop.changed();
workshop.resume();
