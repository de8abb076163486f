// Under the text: who wrote the word at the caret and, for a model's, the tokens that it passed over.

import { button, element, label, part, redraw } from "./elements.js";
import { pieces, size, slice } from "./runs.js";
import { HANDS, percent, shortName, visible } from "./wording.js";

/** @typedef {import("./workshop.js").Workshop} Workshop */

/** The run just before the caret; after a space, the one that follows. @param {Workshop} workshop */
export function runAtCaret({ trail: { node, offset } }) {
  const looksAhead = !offset || (slice(node.text, offset - 1, offset) === " " && offset < size(node.text));
  const place = looksAhead ? offset : offset - 1;
  const found = pieces(node).find(({ run, start }) => place >= start && place < start + run.length);
  return found && { ...found, place };
}

/** @param {Workshop} workshop */
export function tokenAtCaret(workshop) {
  const found = runAtCaret(workshop);
  const token = found && workshop.growths.tokensOf(found.run).find(({ end }) => found.place < found.start + end);
  return token && token.start <= found.place - found.start ? { ...token, at: found.start + token.start } : undefined;
}

/** @param {Workshop} workshop @param {() => unknown} grow */
export function showRunners(workshop, grow) {
  /** @param {string} text @param {number} offset */
  const take = async (text, offset) => {
    const { error } = await workshop.act("take", { text, offset });
    workshop.resume();
    if (!error) grow();
  };

  workshop.watch(() => {
    if (workshop.view.isTree) return;
    const [run, token] = [runAtCaret(workshop)?.run, tokenAtCaret(workshop)];
    label(part("hand"), run ? described(run, token) : "An empty node. Type, or press Grow.");
    redraw(part("runners"), token ?? null, () =>
      (token?.others ?? []).map(([text, surprisal, survived]) => {
        const chance = element("small", "", percent(Math.exp(-surprisal)), !survived && " cut");
        const chip = button(survived ? "loom-chip" : "loom-chip cut", () => take(text, token?.at ?? 0), element("bdi", "", visible(text)), " ", chance);
        chip.title = `Branch from here with this token.${survived ? "" : " Top-k or top-p had cut it."}`;
        return chip;
      }),
    );
  });
}

/** @param {import("./runs.js").Run} run @param {ReturnType<typeof tokenAtCaret>} token */
function described({ by, model = "" }, token) {
  if (by === "reader") return `A reader’s selection${model && `, which ${shortName(model)} had proposed`}.`;
  if (!token) return `Written by ${by === "model" ? shortName(model) : HANDS[by]}.`;
  const guess = token.verdict === "stall" ? `, where the draft model guessed “${visible(token.guess ?? "")}”` : "";
  return `${shortName(model)} wrote “${visible(token.text)}” at ${percent(Math.exp(-token.surprisal))}${guess}. It passed over:`;
}
