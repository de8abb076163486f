from poems.models import CitedVersion, ModelProposal, PoemPage
from poems.serving.editions import content_of
from scoring.recipe import digest


def cite_version(page: PoemPage, proposal: ModelProposal | None) -> CitedVersion:
    """The lasting address of the variorum as it now stands. One version makes one row, ever."""
    content = content_of(page)
    token = digest(str(page.translation_key), page.pk, content, proposal and proposal.pk)[:20]
    fields = {"page": page, "proposal": proposal, "content": content}
    return CitedVersion.objects.get_or_create(token=token, defaults=fields)[0]
