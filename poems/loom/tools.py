"""The writing tools, and their prompts until a loom's writers change them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tool:
    label: str
    prompt: str
    answers: int


TOOLS = {
    "senses": Tool(
        "Sensory description",
        "{text}\n\nIn two or three sentences, describe what someone in the scene above would "
        "see, hear, smell and touch.",
        3,
    ),
    "turn": Tool(
        "A turn or twist",
        "{text}\n\nIn one or two sentences, suggest a surprising turn that the poem above could "
        "take next.",
        3,
    ),
    "summary": Tool("Summary", "{text}\n\nSummarise the text above in two sentences.", 1),
}

MAX_PROMPT = 4000
