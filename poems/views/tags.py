from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from taggit.models import Tag

from poems.models.listing import paginate
from poems.models.poem import public_poems
from poems.models.search_index import ALPHABETICAL


def tagged(request: HttpRequest, slug: str) -> HttpResponse:
    tag = get_object_or_404(Tag, slug=slug)
    batch = paginate(request, public_poems().filter(tagged_items__tag=tag).order_by(*ALPHABETICAL))
    if not batch:  # Only drafts or pictures have the tag, so it is not public either.
        raise Http404("No poem has this tag.")
    return TemplateResponse(request, "poems/tag.html", {"tag": tag, "batch": batch})
