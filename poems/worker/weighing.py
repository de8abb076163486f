"""A writer's own words, weighed in their draft while they wait."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from poems.models import Job, PoemPage, SiteSettings
from poems.models.versions import latest_draft
from poems.serving.masks import masks_of
from poems.worker.results import DatabaseStore
from poems.worker.slices import work_for
from scoring.errors import ScoringError
from scoring.recipe import Request

if TYPE_CHECKING:
    from scoring.engine.core.model import Models


class WeighingJob:
    """The writer's words come first. If the place has no menu yet, the model's proposals follow."""

    def __init__(self, job: Job, models: "Models") -> None:
        from scoring.engine.menus.weighing import Weighing

        self._asked, self._model = job.request, models.target.name
        request = Request.from_json(self._asked["poem"])
        self._weighing = Weighing(request, models, *self._asked["place"])
        self._document = job.document
        self._steps = self._weigh()

    def advance(self, job: Job, seconds: float) -> dict[str, Any]:
        self._draft()
        pause = work_for(seconds, self._steps, lambda _: self._document != job.document)
        return {"document": self._document, **({} if pause else {"state": Job.State.DONE})}

    def store(self, job: Job) -> None:
        """The result is the job's `document`."""

    def _weigh(self) -> Iterator[int]:
        typed, proposed = self._asked["typed"], self._asked["proposed"]
        store = DatabaseStore()
        rows = yield from self._weighing.weigh(typed + proposed, store)
        if not proposed:
            if typed:
                self._document = {"rows": rows, "proposed": [], "model": self._model}
            draft = self._draft()
            mask = masks_of([draft], SiteSettings.load())[draft.pk]
            proposed = yield from self._weighing.propose(mask)
            rows = yield from self._weighing.weigh(typed + proposed, store)
        self._document = {"rows": rows, "proposed": proposed, "model": self._model}

    def _draft(self) -> PoemPage:
        """A refusal may have come while the job waited."""
        page = PoemPage.objects.filter(pk=self._asked["page"]).first()
        if page is None or (draft := latest_draft(page)).bar:
            raise ScoringError("No model may see this poem now.")
        return draft
