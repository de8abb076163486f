"""A job is worked on for a short time at once, so that an urgent one never waits long."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

Step = TypeVar("Step")


@dataclass(frozen=True)
class Pause(Generic[Step]):
    after: Step


def work_for(
    seconds: float, steps: Iterable[Step], until: Callable[[Step], bool] = lambda step: False
) -> Pause[Step] | None:
    """Take steps until the time is up, and at least one. Returns None if they ran out first."""
    deadline = time.monotonic() + seconds
    for step in steps:
        if until(step) or time.monotonic() >= deadline:
            return Pause(step)
    return None
