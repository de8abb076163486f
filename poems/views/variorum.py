"""A poem's variorum: as it now stands, and as it stood when it was cited."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from wagtail.images.models import Image, SourceImageIOError

from poems.actions.cite_version import cite_version
from poems.formats.exports import EXPORTS, scored_document
from poems.formats.imported import FormatError
from poems.models import CitedVersion, PoemPage
from poems.rendering.exports import narrowed_by, refusal
from poems.rendering.variorum import side_by_side
from poems.serving.editions import cited_edition, content_of, page_edition
from poems.serving.poem import ServedPoem, is_open_to
from poems.variorum.apparatus import KEY, apparatus_of, described, layers_in, provenance
from poems.variorum.edition import LAYERS, Edition
from poems.views.media import rendition_response
from scoring.recipe import digest

SIZES = {"small": "max-360x480", "large": "max-2400x2400"}


def variorum(request: HttpRequest, page: PoemPage) -> HttpResponse:
    served = ServedPoem(page, request, getattr(request, "is_preview", False))
    version = None
    with suppress(OperationalError):  # On a full disk it is still shown, without its citation.
        version = None if served.is_draft else cite_version(page, served.remix.proposal)
    return _render(request, served, page_edition(served), version, {})


def cited_version(request: HttpRequest, token: str) -> HttpResponse:
    """Its address is not under the poem's, so that it outlasts a change of slug."""
    version = open_version(request, token)
    served = ServedPoem(version.page, request)
    is_current = (
        digest(version.content) == digest(content_of(version.page))
        and version.proposal == served.remix.proposal
    )
    context = {"is_cited": True, "is_current": is_current}
    response = _render(request, served, cited_edition(version, served), version, context)
    response["X-Robots-Tag"] = "noindex"
    return response


def witness_image(request: HttpRequest, token: str, image_id: str, size: str) -> HttpResponseBase:
    """Served here, and not from the media folder, so that it shares the poem's privacy."""
    witnesses = open_version(request, token).content["about"]["witnesses"]
    ids = [each["image_id"] for each in witnesses if str(each["image_id"]) == image_id]
    return rendition_response(request, get_object_or_404(Image, pk__in=ids), SIZES[size], "jpeg")


def open_version(request: HttpRequest, token: str) -> CitedVersion:
    version = get_object_or_404(CitedVersion.objects.select_related("page", "proposal"), pk=token)
    if not is_open_to(request, version.page):
        raise Http404("The poem is not open to readers.")
    return version


def _render(
    request: HttpRequest,
    served: ServedPoem,
    whole: Edition,
    version: CitedVersion | None,
    context: dict[str, Any],
) -> HttpResponse:
    try:
        edition = narrowed_by(request, whole)
    except FormatError as error:
        return refusal(str(error))
    layers, shown = layers_in(whole), {each.siglum for each in edition.about.witnesses}
    images = Image.objects.in_bulk([each.image_id for each in edition.about.witnesses])
    address_of = _image_addresses(version)
    context |= {
        "page": served.page,
        "served": served,
        "edition": edition,
        "version": version,
        "cited_address": version and request.build_absolute_uri(version.get_absolute_url()),
        "layers": [(name, LAYERS[name], edition.has(name)) for name in layers],
        "offered": ",".join(layers),
        "sigla": [(each.siglum, each.siglum in shown) for each in whole.about.witnesses],
        "witnesses": [
            {
                "siglum": each.siglum,
                "described": described(each),
                "image": each.image_id in images
                and {size: address_of(images[each.image_id], size) for size in SIZES},
            }
            for each in edition.about.witnesses
        ],
        "rows": side_by_side(edition),
        "entries": apparatus_of(edition),
        "key": KEY,
        "provenance": provenance(edition),
        "exports": {
            name: each.label
            for name, each in EXPORTS.items()
            if version
            and served.page.allow_downloads
            and (scored_document(edition) or not each.needs_scores)
        },
    }
    return TemplateResponse(request, "poems/variorum.html", context)


def _image_addresses(version: CitedVersion | None) -> Callable[[Image, str], str]:
    def address(image: Image, size: str) -> str:
        if version:
            return f"{version.get_absolute_url()}image/{image.pk}/{size}/"
        try:
            return str(image.get_rendition(f"{SIZES[size]}|format-jpeg").url)
        except SourceImageIOError:
            return ""

    return address
