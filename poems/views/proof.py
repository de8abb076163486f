from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.views.decorators.cache import never_cache

from poems.models import ProofLink
from poems.serving.poem import ServedPoem
from poems.views.poem import poem_context


@never_cache
def proof(request: HttpRequest, token: str) -> HttpResponse:
    """The latest draft with its proposals, approved or not, for whoever has the link."""
    draft = get_object_or_404(ProofLink, token=token).page.get_latest_revision_as_object()
    headers = {"X-Robots-Tag": "noindex", "Referrer-Policy": "no-referrer"}
    vars(request)["proof_token"] = token  # The draft's picture and recording are reached by it.
    context = poem_context(request, ServedPoem(draft, request, is_draft=True))
    return TemplateResponse(request, "poems/poem_proof.html", context, headers=headers)
