// The Grow tab: the current node's continuations, its alternatives, and how it was generated.

import { card, section } from "./cards.js";
import { button, element, part, redraw } from "./elements.js";
import { acceptance } from "./growths.js";
import { runAtCaret } from "./runners.js";
import { counted, percent, shortName } from "./wording.js";

const MOST = 60;

/** @param {import("./workshop.js").Workshop} workshop */
export function showWays(workshop) {
  const { tree, trail } = workshop;

  /** @param {number} key @param {number} from An index of the path. @param {string | false} number */
  const way = (key, from, number) => {
    const isLink = tree.get(key).parent !== trail.keys[from];
    const onward = tree.ways(key).length;
    const take = () => {
      workshop.jump(() => trail.follow(key, from));
      workshop.resume();
    };
    const made = card(tree, key, take, number, isLink && "↪ link", onward > 0 && `${counted(onward, "way")} on`);
    if (trail.keys[from + 1] === key) made.ariaCurrent = "true";
    if (!isLink) return made;
    const [node, to] = [trail.keys[from], key];
    const remove = button("", () => workshop.act("unlink", { node, to }), "Remove the link");
    const adopt = button("", () => workshop.act("move", { node: to, to: node }), "Make it the primary parent");
    return element("div", "", made, element("div", "loom-row loom-under", remove, adopt));
  };

  workshop.watch(() => {
    const [ways, siblings] = [tree.ways(trail.key), trail.siblings.filter((key) => key !== trail.key)];
    const linking = [...tree.nodes.values()].filter((node) => node.links.includes(trail.key)).map((node) => node.key);
    const listed = [ways, siblings, linking].map((keys) => keys.slice(0, MOST).map((key) => tree.get(key)));
    redraw(part("ways"), [tree.shape, trail.at, trail.key, trail.keys[trail.at + 1], listed], () => [
      section("What follows", ways.slice(0, MOST).map((key, index) => way(key, trail.at, index < 9 && String(index + 1))), ways.length),
      section("Instead of this", siblings.slice(0, MOST).map((key) => way(key, trail.at - 1, false)), siblings.length),
      section("Links that lead here", linking.slice(0, MOST).map((key) => card(tree, key, () => workshop.jump(() => trail.go(key)))), linking.length),
    ]);
  });
}

/**
 * @param {import("./workshop.js").Workshop} workshop
 * @param {(order: Record<string, string | number>) => void} reuse @param {(id: number) => void} showPrompt
 */
export function showRecipe(workshop, reuse, showPrompt) {
  workshop.watch(() => {
    const run = runAtCaret(workshop)?.run;
    const growth = workshop.growths.get(run?.growth ?? workshop.trail.node.runs.find((each) => each.growth)?.growth);
    redraw(part("recipe"), growth?.id ?? 0, () => {
      if (!growth) return [];
      const { order, shoots, purpose } = growth;
      const { accepted, guesses } = acceptance(shoots.flatMap((shoot) => shoot.tokens));
      const sampler = `temperature ${order.temperature}, top-k ${order.top_k}, top-p ${order.top_p}, seed ${order.seed}`;
      const how = purpose === "runner-up" ? "A runner-up that a writer took" : `${counted(shoots.length, "continuation")}, ${order.method}; ${sampler}`;
      const rate = `${shortName(growth.draft_model)} guessed ahead, and ${accepted} of its ${guesses} guesses were accepted: ${percent(accepted / guesses)}. That measures how predictable the text is, not who wrote it.`;
      const again = purpose === "continue" && button("", () => reuse(order), "Use these settings");
      return [
        section("How this was written", [
          element("p", "loom-aside", `${shortName(growth.model)}. ${how}.`),
          guesses > 0 && element("p", "loom-aside", rate),
          element("div", "loom-row", button("", () => showPrompt(growth.id), "Its prompt"), again),
        ]),
      ];
    });
  });
}
