"""How a result was made, as a paragraph for the methods of a paper."""

import json
from typing import Any

from scoring.recipe import BY_ENTROPY, BY_INTERPLAY, FRAME_REQUEST
from scoring.stall_map.figures import DRAFT, STALL, TARGET

_TABLE_RULES = {
    BY_ENTROPY: "the entropy of their menus",
    BY_INTERPLAY: "their menus’ entropy, their surprisal and their effect on each other",
}


def method_of_map(recipe: dict[str, Any]) -> str:
    """`recipe` is a stall map's."""
    target, draft = recipe[TARGET], recipe[DRAFT]
    framing = _framing(target)
    if draft["frame"] != target["frame"]:
        framing += f" The draft model’s frame was {_quoted(draft['frame'])}."
    if not target["frame"]:
        framing += " Its first word therefore has no figures, and is left out of every mean."
    drafting = acceptance = ""
    if _model(draft) != _model(target):
        drafting = f" and the draft model {_model(draft)}"
        acceptance = (
            " Where the models share a tokenizer, a token’s acceptance is the sum over the "
            "vocabulary of the smaller of their two probabilities; a word’s is the product over "
            "its tokens, and a text’s is the mean over all its tokens."
        )
    return (
        f"Surprisal was computed with RemixCMS under the target model {_model(target)}{drafting}, "
        f"in {target['dtype']}. {framing} A text longer than "
        f"{recipe['window_tokens']:,} tokens was read in windows of that size, each beginning with "
        f"up to {recipe['overlap_tokens']:,} tokens of the one before. All figures are in nats. A "
        "word’s surprisal is that of its tokens and of a word boundary following them, less that "
        "of the boundary before it (Pimentel and Meister 2024; Oh and Schuler 2024); its token "
        "surprisal is the plain sum over its tokens under the target model. Rank and entropy are "
        "those of the target model’s prediction at the word’s first token. A stall is a word of "
        f"{STALL:g} nats or more.{acceptance}"
    )


def method_of_scores(recipe: dict[str, Any]) -> str:
    """`recipe` is a remix document's, or that of words that were weighed."""
    return (
        f"Readings were scored with RemixCMS under {_model(recipe)}, in {recipe['dtype']}. "
        f"{_framing(recipe)} A reading’s score is the sum of the log-probabilities, in nats, of "
        f"its tokens and of the end marker {_quoted(recipe['end_marker'])}. A text longer than "
        f"{recipe['passage_tokens']} tokens was cut into passages, each scored after up to "
        f"{recipe['context_tokens']} tokens of the unchanged text, and only the last with the "
        f"marker. {_proposing(recipe)} An option’s share is its reading’s probability divided by "
        "the sum for all the options of its menu, with every other word held fixed. It is relative "
        "to that menu, and is not the word’s probability."
    )


def _proposing(recipe: dict[str, Any]) -> str:
    if "pipeline" not in recipe:
        return "The alternatives were supplied, and not proposed by a model."
    helper = ""
    if "masked_model" in recipe:
        helper = f" and by {recipe['masked_model']} (revision {recipe['masked_revision'][:12]})"
    said = f"Alternatives were proposed by that model{helper}, and filtered by a word list"
    if "budget" not in recipe:
        return f"{said} (pipeline {recipe['pipeline']})."
    rule = _TABLE_RULES[recipe.get("table_words", BY_ENTROPY)]
    return (
        f"{said} (pipeline {recipe['pipeline']}, {recipe['budget']} budget). Every combination of "
        f"the options of up to {recipe['positions']} words a passage was scored, those words being "
        f"chosen by {rule}; the options of any other menu, each as the one change."
    )


def _model(recipe: dict[str, Any]) -> str:
    return f"{recipe['model']} (revision {recipe['revision'][:12]})"


def _framing(recipe: dict[str, Any]) -> str:
    frame = recipe["frame"]
    if not frame:
        return "Nothing preceded each text, not even a beginning-of-text token."
    asked = f"was read as the reply to “{FRAME_REQUEST}”: it " if FRAME_REQUEST in frame else ""
    return f"Each text {asked}followed the frame {_quoted(frame)}, which was tokenised apart."


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
