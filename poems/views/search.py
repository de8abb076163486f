from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from poems.models import AboutPage, PoetPage
from poems.models.collections import public_collections
from poems.models.listing import paginate
from poems.models.poem import public_poems
from poems.models.prose import public_essays
from poems.models.public import only_public
from scoring.language.words import find_words

MAX_QUERY_LENGTH = 200
MAX_QUERY_WORDS = 30


def search(request: HttpRequest) -> HttpResponse:
    """Titles, poets, published text and prose. Proposals and selections are never indexed."""
    query = " ".join(request.GET.get("q", "").replace("\0", "").split())
    words = [word.text for word in find_words(query[: MAX_QUERY_LENGTH + 1])]
    too_long = len(query) > MAX_QUERY_LENGTH or len(words) > MAX_QUERY_WORDS
    poems, poets, prose = [], [], []
    if words and not too_long:
        terms = " ".join(words)
        poems = public_poems().search(terms, operator="and")
        poets = PoetPage.objects.live().public().search(terms, operator="and")[:10]
        for pages in (public_essays(), only_public(AboutPage.objects), public_collections()):
            prose += pages.order_by().search(terms, operator="and")[:20]
    context = {
        "query": query[:MAX_QUERY_LENGTH],
        "too_long": too_long,
        "poets": poets,
        "prose": prose,
        "batch": paginate(request, poems),
    }
    return TemplateResponse(request, "poems/search.html", context, status=400 if too_long else 200)
