from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from wagtail.log_actions import log

from poems.actions.steer import STEERED
from poems.models import Approval, PoemPage


@transaction.atomic
def approve_proposal(draft: PoemPage, table: str, user: Any) -> None:
    """`table` names the menus that the approver was looking at."""
    proposal = draft.current_proposal
    if proposal is None or proposal.fingerprint != table:
        raise ValidationError("The menus have changed since you looked. Read them again first.")
    Approval.objects.get_or_create(page_id=draft.pk, proposal=proposal, defaults={"user": user})
    log(draft, STEERED, user=user, data={"said": "Approved the model’s proposals"})
