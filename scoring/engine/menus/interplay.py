"""The order in which words deserve a table: open, surprising, and moving each other."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import log
from statistics import fmean

from scoring.document import Menu
from scoring.engine.core.work import Work
from scoring.engine.menus.framing import FramedPassage, Reading
from scoring.engine.menus.table import cost_of, score_readings
from scoring.progress import Store
from scoring.recipe import MENU_SIZE

SHORTLIST = 8
# In nats. More than these counts no further.
_MOST_SURPRISE, _MOST_EFFECT = 14.0, 3.0
_SURPRISE_WEIGHT, _EFFECT_WEIGHT = 1.5, 2.0


class Interplay:
    """Each pair of the worthiest words is changed together, once, to see if their effects add up.

    `surprise` and `rivals`, each menu's likeliest proposal, go by the words' starts.
    """

    def __init__(
        self,
        framed: FramedPassage,
        menus: Sequence[Menu],
        surprise: Mapping[int, float],
        rivals: Mapping[int, str],
    ) -> None:
        self._framed, self._surprise, self._rivals = framed, surprise, rivals
        self._menus = sorted(menus, key=lambda m: ("pinned" not in m, -self._worth(m), m["start"]))
        self._shortlist = [menu for menu in self._menus if menu["start"] in rivals][:SHORTLIST]
        pairs = combinations(self._shortlist, 2)
        self._readings = [self._changed(*each) for each in pairs]

    @property
    def cost(self) -> int:
        return cost_of(self._framed, [(), *self._readings])

    def ranked(self, store: Store) -> Work[list[Menu]]:
        scores = yield from score_readings(self._framed, self._readings, store)

        def score(*menus: Menu) -> float:
            return scores[self._framed.name(self._changed(*menus))]

        def merit(menu: Menu) -> tuple[bool, float]:
            others = [each for each in chosen or self._shortlist if each is not menu]
            effects = [abs(score(menu, o) - score(menu) - score(o) + score()) for o in others]
            effect = fmean([min(1.0, each / _MOST_EFFECT) for each in effects] or [0])
            return "pinned" in menu, self._worth(menu) + _EFFECT_WEIGHT * effect

        chosen: list[Menu] = []
        while left := [menu for menu in self._shortlist if menu not in chosen]:
            chosen.append(max(left, key=merit))
        return chosen + [menu for menu in self._menus if menu not in chosen]

    def _worth(self, menu: Menu) -> float:
        surprise = min(1.0, self._surprise.get(menu["start"], 0.0) / _MOST_SURPRISE)
        return menu["entropy"] / log(MENU_SIZE) + _SURPRISE_WEIGHT * surprise

    def _changed(self, *menus: Menu) -> Reading:
        return sorted((menu["start"], menu["end"], self._rivals[menu["start"]]) for menu in menus)
