// The Publish dialog, which says beforehand what a page would hold and who wrote it.

import { FormDialog } from "./dialogs.js";
import { field, label, part } from "./elements.js";
import { pieces, size } from "./runs.js";
import { HANDS, counted, percent } from "./wording.js";

/** @param {import("./workshop.js").Workshop} workshop @returns {() => void} Opens it. */
export function publisher(workshop) {
  const { tree, trail } = workshop;
  const dialog = new FormDialog(workshop, "publish");
  const { form } = dialog;

  return () => {
    const [whole, shorter] = [[...trail.keys], trail.keys.slice(0, trail.at + 1)];
    const path = () => (field(form, "shorter").checked ? shorter : whole);
    const describe = () => label(part("publish-poem"), summary(path().map((key) => tree.get(key))));
    part("publish-shorter").hidden = whole.length === shorter.length;
    field(form, "shorter").checked = false;
    form.onchange = describe;
    describe();
    const forks = [...tree.canon].filter((key) => tree.ways(key).filter((way) => tree.canon.has(way)).length > 1);
    const walk = `${counted(tree.canon.size, "node")}, with ${counted(forks.length, "fork")} where readers choose.`;
    label(part("publish-walk"), tree.canon.size ? walk : "None yet: mark the last node of each branch as canonical.");
    dialog.open({}, "publish", () => ({ title: field(form, "title").value, form: field(form, "form").value, path: path() }));
  };
}

/** @param {import("./tree.js").TreeNode[]} nodes */
function summary(nodes) {
  /** @type {Map<string, number>} */
  const letters = new Map();
  for (const { run, text } of nodes.flatMap(pieces)) letters.set(run.by, (letters.get(run.by) ?? 0) + size(text.replace(/\s/g, "")));
  const total = [...letters.values()].reduce((sum, count) => sum + count, 0);
  if (!total) return "It has no text yet.";
  const lines = nodes.map((node) => node.text).join("").split("\n").filter((line) => line.trim());
  const shares = [...letters].filter(([, count]) => count).map(([by, count]) => `${percent(count / total)} by ${HANDS[by]}`);
  return `${counted(lines.length, "line")}: ${shares.join(", ")}.`;
}
