"""Delete a loom for good. Pages that were published from it stay."""

from django.db import transaction

from poems.loom.models import Loom
from poems.models import Job


@transaction.atomic
def delete_loom(loom: Loom) -> None:
    Job.objects.filter(pk__in=list(loom.growths.values_list("job", flat=True))).delete()
    loom.delete()
