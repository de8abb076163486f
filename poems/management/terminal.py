"""Progress on standard error: a bar on a terminal, and occasional lines in a log."""

from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from poems.rendering.wording import duration


class ProgressDisplay:
    def __init__(self) -> None:
        self._console = Console(
            stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True
        )
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(20),
            TaskProgressColumn(),
            TextColumn("{task.fields[left]}"),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=2,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("", visible=False, left="")
        self._logged: object = None

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def show(
        self, activity: str, fraction: float | None = None, seconds: float | None = None
    ) -> None:
        left = "" if seconds is None else f"{duration(seconds)} left"
        self._bar.update(
            self._task,
            description=activity,
            total=1,
            completed=fraction or 0,
            left=left,
            visible=True,
        )
        milestone = (activity, int(5 * (fraction or 0)))
        if not self._console.is_terminal and milestone != self._logged:
            self._logged = milestone
            self.say(
                ", ".join(filter(None, [activity, f"{fraction:.0%}" if fraction else "", left]))
            )

    def show_download(self, received: int, expected: int) -> None:
        self.show("Downloading the model", received / expected)

    def hide(self) -> None:
        self._bar.update(self._task, visible=False)

    def say(self, line: str) -> None:
        self._console.print(line)
