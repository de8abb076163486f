from django.db import models
from django.urls import reverse

from poems.models.immutable import ImmutableModel
from poems.models.proposals import ModelProposal


class CitedVersion(ImmutableModel):
    """A variorum as it stood when its citation was offered."""

    token = models.CharField(max_length=20, primary_key=True)
    page = models.ForeignKey("poems.PoemPage", models.CASCADE, related_name="cited_versions")
    proposal = models.ForeignKey(ModelProposal, models.PROTECT, null=True, related_name="citations")
    content = models.JSONField()
    """The title, its origin, the attribution, the text and the poem's `Particulars`."""
    created_at = models.DateTimeField(auto_now_add=True)

    wagtail_reference_index_ignore = True

    def __str__(self) -> str:
        return self.token

    def get_absolute_url(self) -> str:
        return reverse("cited_version", args=[self.token])
