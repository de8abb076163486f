"""From a request's choice of layers and format to a file, for readers and the admin alike."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from poems.formats.exports import EXPORTS, TEI
from poems.formats.imported import FormatError
from poems.formats.tei.writer import write_corpus
from poems.models import SiteSettings
from poems.serving.limits import EXPORTS_A_MINUTE, client_of, count_in_memory
from poems.serving.static_copy import is_static
from poems.variorum.edition import LAYERS, Edition


def layers_named(lists: Iterable[str]) -> set[str]:
    """Each of `lists` is layers' names, apart by commas."""
    names = {name.strip() for each in lists for name in each.split(",")} - {""}
    for name in sorted(names - LAYERS.keys()):
        raise FormatError(f"There is no layer “{name[:40]}”. They are: {', '.join(LAYERS)}.")
    return names


def narrowed_by(request: HttpRequest, edition: Edition) -> Edition:
    """A form lists in `offered` the layers that it had a box for, and in `layer` those ticked."""
    query = request.GET
    unticked = layers_named(query.getlist("offered")) - layers_named(query.getlist("layer"))
    sigla = query.getlist("witness") if "witness" in query else None
    return edition.narrowed(unticked | layers_named(query.getlist("without")), sigla)


def export_response(request: HttpRequest, edition: Edition, name: str) -> HttpResponse:
    kind = request.GET.get("format", TEI)
    try:
        if kind not in EXPORTS:
            raise FormatError(f"There is no format “{kind[:40]}”. They are: {', '.join(EXPORTS)}.")
        return _file(EXPORTS[kind].write(narrowed_by(request, edition)), name, kind)
    except FormatError as error:
        return refusal(str(error))


def corpus_response(
    request: HttpRequest, title: str, editions: list[Edition], name: str
) -> HttpResponse:
    if not editions:
        return refusal("The collection has no poem to export.", 404)
    try:
        narrowed = [narrowed_by(request, each) for each in editions]
    except FormatError as error:
        return refusal(str(error))
    return _file(write_corpus(title, SiteSettings.load().name, narrowed), name, TEI)


def refusal(message: str, status: int = 400) -> HttpResponse:
    return HttpResponse(message, "text/plain; charset=utf-8", status)


def _file(content: bytes, name: str, kind: str) -> HttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, name + EXPORTS[kind].ending),
        "X-Robots-Tag": "noindex",
    }
    return HttpResponse(content, f"{EXPORTS[kind].media_type}; charset=utf-8", headers=headers)


def too_often(request: HttpRequest, weight: int) -> HttpResponse | None:
    if (
        is_static(request)
        or count_in_memory("export", client_of(request), weight) <= EXPORTS_A_MINUTE
    ):
        return None
    response = refusal(
        "Too many files were asked for from your network. Try again in a minute.", 429
    )
    response["Retry-After"] = "60"
    return response
