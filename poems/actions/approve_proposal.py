from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from wagtail.log_actions import log

from poems.actions.steer import STEERED
from poems.models import Approval, PoemPage


@transaction.atomic
def approve_proposal(page: PoemPage, table: str, user: Any) -> None:
    """`table` names the menus that the approver was looking at: the draft's or the live text's."""
    current = (version.current_proposal for version in (page.get_latest_revision_as_object(), page))
    proposal = next((each for each in current if each and each.fingerprint == table), None)
    if proposal is None:
        raise ValidationError("The menus have changed since you looked. Read them again first.")
    Approval.objects.get_or_create(page_id=page.pk, proposal=proposal, defaults={"user": user})
    log(page, STEERED, user=user, data={"said": "Approved the model’s proposals"})
