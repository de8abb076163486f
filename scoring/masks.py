"""Words that must not be proposed, and how they are taken out of a finished table."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import regex

from scoring.document import MODEL, Document, Menu, Option, shape
from scoring.english import NEVER_PROPOSED
from scoring.words import fold

Veto = tuple[str, str]
"""A published word and an option for it, both folded."""


def veto_of(menu: Menu, option: Option) -> Veto:
    return fold(menu["options"][0]["text"]), fold(option["text"])


@dataclass(frozen=True)
class Mask:
    vetoes: Collection[Veto] = ()
    blocked: Collection[str] = NEVER_PROPOSED
    """Folded words. Each stands for its regular plural and its possessive too."""

    def hides(self, menu: Menu, option: Option) -> bool:
        """Only a model's word is ever hidden, never the poet's."""
        veto = veto_of(menu, option)
        word = veto[1].removesuffix("'s").removesuffix("'")
        forms = (
            word,
            word.removesuffix("s"),
            regex.sub(r"(?<=[sxzo]|[cs]h)es$", "", word),
            word.removesuffix("ies") + "y" * word.endswith("ies"),
        )
        is_barred = veto in self.vetoes or any(form in self.blocked for form in forms)
        return is_barred and option["origins"] == [MODEL]

    def apply(self, document: Document) -> None:
        """Blank each hidden option and every score that it is part of. No index shifts."""
        for table in document["passages"]:
            for axis, menu in enumerate(table["menus"]):
                for index, option in enumerate(menu["options"]):
                    if self.hides(menu, option):
                        menu["options"][index] = {"text": "", "origins": [MODEL], "withdrawn": True}
                        scores = np.array(table["scores"], dtype=object).reshape(
                            shape(table["menus"])
                        )
                        np.moveaxis(scores, axis, 0)[index] = None
                        table["scores"] = scores.ravel().tolist()
