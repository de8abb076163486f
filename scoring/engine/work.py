"""Long computations as generators, so that a caller can pause, meter or drop them."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Work = Generator[int, None, T]
"""Yields how many tokens it is about to evaluate, before each pass; returns its result."""


class OverBudgetError(Exception):
    pass


def finish(work: Generator[object, None, T]) -> T:
    """Run `work` to its end."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result


def metered(work: Work[T], limit: float = float("inf")) -> Work[tuple[T, int]]:
    """`work`'s result and its cost in tokens. It is stopped before it would pass `limit`."""
    spent = 0
    while True:
        try:
            tokens = next(work)
        except StopIteration as end:
            return end.value, spent
        spent += tokens
        if spent > limit:
            work.close()
            raise OverBudgetError
        yield tokens
