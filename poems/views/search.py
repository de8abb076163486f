from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from poems.models import PoetPage
from poems.models.listing import paginate
from poems.models.poem import public_poems
from scoring.language.words import find_words

MAX_QUERY_LENGTH = 200
MAX_QUERY_WORDS = 30


def search(request: HttpRequest) -> HttpResponse:
    """Titles, poets and published text. Proposals and selections are never indexed."""
    query = " ".join(request.GET.get("q", "").replace("\0", "").split())
    words = [word.text for word in find_words(query[: MAX_QUERY_LENGTH + 1])]
    too_long = len(query) > MAX_QUERY_LENGTH or len(words) > MAX_QUERY_WORDS
    poems, poets = [], []
    if words and not too_long:
        terms = " ".join(words)
        poems = public_poems().search(terms, operator="and")
        poets = PoetPage.objects.live().public().search(terms, operator="and")[:10]
    context = {
        "query": query[:MAX_QUERY_LENGTH],
        "too_long": too_long,
        "poets": poets,
        "batch": paginate(request, poems),
    }
    return TemplateResponse(request, "poems/search.html", context, status=400 if too_long else 200)
