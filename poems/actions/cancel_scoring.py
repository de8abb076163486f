from poems.models import Job, PoemPage


def cancel_scoring(page: PoemPage) -> None:
    """Stop this version's job at the end of its slice. What is stored serves a later retry."""
    if request := page.scoring_request:
        active = Job.objects.filter(request_key=request.key, state__in=Job.ACTIVE)
        active.update(state=Job.State.CANCELLED, preparation="")
