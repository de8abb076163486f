from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from poems.models import EssayPage
from poems.models.collections import shelves_of
from poems.serving.pieces import people_of


def essay(request: HttpRequest, page: EssayPage) -> HttpResponse:
    context = {"page": page, "shelves": shelves_of(page), "people": people_of(request, [page])}
    return TemplateResponse(request, page.template, context)
