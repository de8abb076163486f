"""How many threads a pass takes on the CPU."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import joblib
import psutil
import torch

_SECONDS_BETWEEN_LOOKS = 0.5


def limit_threads() -> None:
    """torch counts the machine's cores, of which a container may be allowed only a few."""
    torch.set_num_threads(min(torch.get_num_threads(), joblib.cpu_count()))


class FreeCores:
    """The cores that other programs have lately left: those that were idle, and those we used."""

    def __init__(self) -> None:
        self._count: int | None = None
        self._clock, self._unclaimed = time.monotonic(), _unclaimed_seconds()

    @contextmanager
    def kept_to(self) -> Iterator[None]:
        """Every operation waits for its slowest thread, so one that shares a core holds up all."""
        if (passed := time.monotonic() - self._clock) >= _SECONDS_BETWEEN_LOOKS:
            before, self._unclaimed = self._unclaimed, _unclaimed_seconds()
            self._count = round((self._unclaimed - before) / passed)
            self._clock += passed
        threads = most = torch.get_num_threads()
        if self._count is not None:
            # At least half: on a full machine, each thread given up would lower the next count.
            threads = max(min(self._count, most), (most + 1) // 2)
        if threads == most:
            yield
            return
        torch.set_num_threads(threads)
        try:
            yield
        finally:
            torch.set_num_threads(most)


def _unclaimed_seconds() -> float:
    cores = psutil.cpu_times(percpu=True)
    # macOS cannot confine a process to some cores.
    allowed = getattr(psutil.Process(), "cpu_affinity", lambda: range(len(cores)))()
    idle: float = sum(core.idle for number, core in enumerate(cores) if number in allowed)
    return idle + time.process_time()


FREE_CORES = FreeCores()
