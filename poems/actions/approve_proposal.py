from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from wagtail.log_actions import log

from poems.actions.steer import STEERED
from poems.models import Approval, PoemPage
from poems.serving.in_use import results_in_use


@transaction.atomic
def approve_proposal(page: PoemPage, fingerprint: str, user: Any) -> None:
    """`fingerprint` names the menus that the approver was looking at."""
    in_use = [page.get_latest_revision_as_object().current_proposal, *results_in_use(page)]
    proposals = [each for each in in_use if each and each.fingerprint == fingerprint]
    if not proposals:
        raise ValidationError("The menus have changed since you looked. Read them again first.")
    for proposal in proposals:
        Approval.objects.get_or_create(page_id=page.pk, proposal=proposal, defaults={"user": user})
    log(page, STEERED, user=user, data={"said": "Approved the model’s proposals"})
