"""The page on which a writer tries their own words in a draft, beside the model's."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from wagtail.admin import messages

from poems.actions import steer
from poems.actions.try_words import keep_words, proposals_within, request_weighing, trials_of
from poems.admin.access import is_locked
from poems.admin.base import AdminPage
from poems.admin.menu_decisions import EDITED, LOCKED, offset_in
from poems.admin.menus_page import stretches_of
from poems.admin.state import NO_WORKER, scoring_state
from poems.models import Job, Worker
from poems.rendering.wording import percent
from poems.serving.access import editable_poem
from poems.serving.poem import ServedPoem
from scoring.authorship import MODEL
from scoring.language.sounds import WEAK
from scoring.language.words import find_words


@method_decorator(never_cache, name="dispatch")
class TryingView(AdminPage):
    template_name = "poems/admin/trying.html"
    page_title = "Try a word"
    header_icon = "edit"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.page = editable_poem(request, kwargs["page_id"])
        self.draft = self.page.get_latest_revision_as_object()
        self.served = ServedPoem(self.draft, request)
        return super().dispatch(request, *args, **kwargs)

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "trial" not in request.GET:
            return super().get(request, *args, **kwargs)
        try:
            return self._news(self._trial(request.GET["trial"]))
        except ValidationError as error:
            return JsonResponse({"error": error.message})

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        state = scoring_state(self.draft, self.page)
        return {
            **super().get_context_data(**kwargs),
            "page": self.page,
            "draft": self.draft,
            "why_not": "" if self.draft.scoring_request else state.detail,
            "stretches": stretches_of(self.draft),
        }

    def post(self, request: HttpRequest, page_id: int) -> HttpResponse:
        is_weighing = "keep" not in request.POST and "offer" not in request.POST
        try:
            if is_weighing:
                return self._news(self._weigh())
            messages.success(request, self._decide())
        except ValidationError as error:
            if is_weighing:
                return JsonResponse({"error": error.message})
            messages.error(request, error.message)
        return redirect("poems_admin:trying", page_id)

    def _weigh(self) -> Job:
        sent, draft = self.request.POST, self.draft
        if sent.get("checksum") != draft.checksum:
            raise ValidationError("The poem has been edited meanwhile. Reload this page.")
        place = offset_in(sent, "start"), offset_in(sent, "end")
        menus = scoring_state(draft, self.page).menus
        proposed = proposals_within(draft.text, place, menus, self.served.mask)
        return request_weighing(draft, place, sent.get("words", ""), proposed, self.request.user)

    def _trial(self, key: str) -> Job:
        trials = trials_of(self.request.user).filter(request__page=self.page.pk)
        # Compared here, since the key may hold a NUL, which PostgreSQL refuses in a query.
        job = next((each for each in trials if each.request_key == key), None)
        if self.draft.scoring_request is None:
            raise ValidationError("No model may see this poem now.")
        if job is None or job.request["poem"]["text"] != self.draft.text:
            raise ValidationError(EDITED if job else "These words were not kept. Weigh them again.")
        return job

    def _decide(self) -> str:
        sent, draft, user = self.request.POST, self.draft, self.request.user
        if is_locked(self.request, self.page):
            raise ValidationError(LOCKED)
        job, words = self._trial(sent.get("trial", "")), sent.get("keep") or sent.get("offer")
        row = next((each for each in self._rows(job)[1:] if each["text"] == words), None)
        if row is None or ("offer" in sent and not row["may_offer"]):
            raise ValidationError("Weigh the words first.")
        start, end = job.request["place"]
        if "offer" in sent:
            steer.offer(draft, start, row["text"], user)
            when = "once the draft is scored and published"
            if self.served.keeps_to_table:
                when += ", if its word is among the table’s"
            return f"“{words}” is in the draft’s menu as the editor’s. Readers see it {when}."
        model = "" if row["is_typed"] or not job.document else job.document["model"]
        keep_words(draft, (start, end), row["text"], model, user)
        said = f"“{words}” is in the draft."
        is_credited = model and any(
            span["by"] == MODEL and span["start"] < start + len(row["text"]) and start < span["end"]
            for span in draft.authorship_spans
        )
        return f"{said} Its page will say that a model wrote the word." if is_credited else said

    def _rows(self, job: Job) -> list[dict[str, Any]]:
        rows = job.document["rows"] if job.document else []
        is_one_word = bool(rows) and len(find_words(rows[0]["text"])) == 1
        return [
            {
                **row,
                "percent": percent(row["share"]),
                "beats": [stress != WEAK for stress in row["stresses"] or ""],
                "is_typed": row["text"] in job.request["typed"],
                "is_proposed": bool(job.document and row["text"] in job.document["proposed"]),
                "may_offer": is_one_word and row["text"] in job.request["typed"],
            }
            for row in rows
        ]

    def _news(self, job: Job) -> JsonResponse:
        rows = self._rows(job)
        context = {
            "job": job,
            "rows": rows,
            "is_uneven": any(row["tokens"] for row in rows),
            "locked": is_locked(self.request, self.page),
        }
        waiting = job.preparation or "Weighing…" if Worker.objects.running().exists() else NO_WORKER
        return JsonResponse(
            {
                "trial": job.request_key,
                "error": job.error,
                "waiting": waiting if job.is_active else "",
                "html": render_to_string("poems/admin/weighed.html", context, self.request),
            }
        )
