"""Long computations as generators, so that a caller can pause, meter or drop them."""

from collections.abc import Callable, Generator, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")
Step = TypeVar("Step")

Work = Generator[int, None, T]
"""Yields how many tokens it is about to evaluate, before each pass; returns its result."""


class Steps(Generic[Step, T]):
    """A generator for a `for` loop, which would drop its result. That is kept as `result`."""

    def __init__(self, work: Generator[Step, None, T]) -> None:
        self._work = work

    def __iter__(self) -> Iterator[Step]:
        self.result = yield from self._work


def finish(work: Generator[Step, None, T], on_step: Callable[[Step], object] = lambda _: None) -> T:
    """Run `work` to its end."""
    for step in (steps := Steps(work)):
        on_step(step)
    return steps.result


def unmetered(work: Work[T]) -> Work[T]:
    """`work` at no cost, for what is done again only because a cache has let it go."""
    for _ in (steps := Steps(work)):
        yield 0
    return steps.result


def metered(work: Work[T]) -> Work[tuple[T, int]]:
    """`work`'s result and its cost in tokens."""
    spent = 0
    for tokens in (steps := Steps(work)):
        spent += tokens
        yield tokens
    return steps.result, spent
