"""A poem's stall map for its editors: the latest draft's, and two revisions' side by side."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.timezone import localtime
from django.views.decorators.cache import never_cache

from poems.actions.request_map import request_map
from poems.models import Job, PoemPage, StallMap, Worker
from poems.models.versions import bar_in_any_version, version_from
from poems.rendering.stall_maps.comparison import Entry, compare
from poems.rendering.stall_maps.one_map import Mapped, map_response
from poems.rendering.wording import duration
from poems.serving.access import editable_poem
from poems.serving.poem import ServedPoem
from scoring.stall_map.figures import DRAFT
from scoring.text import checksum

_REVISIONS_LISTED = 100
_PANEL_LINES = 40


@never_cache
def draft_map(request: HttpRequest, page_id: int) -> HttpResponse:
    draft = editable_poem(request, page_id).get_latest_revision_as_object()
    context = {
        **_way_back(draft),
        "revisions": reverse("poems_admin:revision_maps", args=[page_id]),
    }
    if stall_map := draft.stall_map:
        return map_response(
            request, Mapped.of(draft, stall_map), ServedPoem(draft, request).mask, context
        )
    wanted = draft.scoring_request
    job = Job.objects.filter(request_key=wanted.key).first() if wanted else None
    return waiting_page(request, draft.title, job, context)


@never_cache
def revision_maps(request: HttpRequest, page_id: int) -> HttpResponse:
    page = editable_poem(request, page_id)
    draft = page.get_latest_revision_as_object()
    versions: dict[str, Entry] = {}
    for revision in page.revisions.order_by("-created_at", "-id")[:_REVISIONS_LISTED]:
        version = version_from(revision.content)
        if version.text and all(version.text != each.page.text for each in versions.values()):
            label = f"{localtime(revision.created_at):%d %B %Y, %H:%M:%S}".lstrip("0")
            versions[str(revision.pk)] = Entry(version, label, "")
    ids = list(versions)
    chosen = [
        request.GET[name] if request.GET.get(name) in versions else default
        for name, default in zip("ab", ids[1::-1], strict=False)
    ]
    # What the poet wishes now holds for the earlier texts too.
    entries = [versions[pk] for pk in chosen] if not bar_in_any_version(page) else []
    if request.method == "POST":
        for entry in entries:
            request_map(entry.page.mapped_text, page)
        return redirect(request.get_full_path())
    keys = [StallMap.job_key(checksum(entry.page.mapped_text)) for entry in entries]
    context = {
        **_way_back(draft),
        **compare(entries),
        "heading": draft.title,
        "versions": versions,
        "chosen": list(zip("ab", ("Earlier", "Later"), chosen, strict=False)),
        "is_waiting": Job.objects.filter(request_key__in=keys, state__in=Job.ACTIVE).exists(),
    }
    return TemplateResponse(request, "poems/stalls/comparison.html", context)


def waiting_page(
    request: HttpRequest, title: str, job: Job | None, context: dict[str, Any]
) -> HttpResponse:
    return TemplateResponse(
        request,
        "poems/stalls/waiting.html",
        {"heading": title, "job": job, "said": state_of(job), **context},
    )


def state_of(job: Job | None) -> str:
    if job is None or job.state == Job.State.DONE:
        return "There is no map: no model may see this text, or it has not been scored."
    if not job.is_active:
        return job.error or "The work was cancelled."
    if not Worker.objects.running().exists():
        return "No worker is running. Ask whoever runs the site to start one."
    left = f": {job.fraction:.0%}, {duration(job.seconds_left)} left" if job.seconds_left else ""
    return f"{job.activity}{left}."


def panel_map(draft: PoemPage) -> list[list[tuple[str, int]]]:
    """The opening lines, each piece with its step under the draft model."""
    stall_map = draft.stall_map
    if stall_map is None:
        return []
    lines = Mapped.of(draft, stall_map).lines(stall_map.sections.defer("tokens")[:1])
    return [
        [
            (text, piece.step(DRAFT) if piece else 0)
            for text, piece in line.parts
            if not piece or piece.kind != "break"
        ]
        for line in lines[:_PANEL_LINES]
    ]


def _way_back(draft: PoemPage) -> dict[str, Any]:
    editing = reverse("wagtailadmin_pages:edit", args=[draft.pk])
    return {"back": (editing, f"Editing “{draft.title}”"), "language": draft.language}
