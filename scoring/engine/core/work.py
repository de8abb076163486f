"""Long computations as generators, so that a caller can pause, meter or drop them."""

from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")
Step = TypeVar("Step")

Work = Generator[int, None, T]
"""Yields how many tokens it is about to evaluate, before each pass; returns its result."""


def finish(work: Generator[Step, None, T], on_step: Callable[[Step], object] = lambda _: None) -> T:
    """Run `work` to its end."""
    while True:
        try:
            on_step(next(work))
        except StopIteration as end:
            result: T = end.value
            return result


def metered(work: Work[T]) -> Work[tuple[T, int]]:
    """`work`'s result and its cost in tokens."""
    spent = 0
    while True:
        try:
            tokens = next(work)
        except StopIteration as end:
            return end.value, spent
        spent += tokens
        yield tokens
