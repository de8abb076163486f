"""Consent and closed words move from revisions to the poem, and reach its copies and aliases."""

import uuid
from collections import defaultdict
from typing import Any

from django.db import migrations

REFUSED = "refused"
COPYING = ("wagtail.copy", "wagtail.copy_for_translation", "wagtail.create_alias")


def migrate_wishes(apps: Any, schema_editor: Any) -> None:
    poems = apps.get_model("poems", "PoemPage").objects
    for ids in _families(apps, poems):
        family = list(poems.filter(pk__in=ids).select_related("latest_revision").order_by("id"))
        poems.filter(pk__in=ids).update(lineage=uuid.uuid4())
        versions = {page.pk: _versions(page) for page in family}
        _settle_consent(apps, poems, versions)
        _share_masks(apps, versions)


def _families(apps: Any, poems: Any) -> list[set[int]]:
    """The history of a copy names its source, even one that has been deleted since."""
    log = apps.get_model("wagtailcore", "PageLogEntry").objects.filter(action__in=COPYING)
    links = [
        (pk, (data.get("source") or {}).get("id"))
        for pk, data in log.values_list("page_id", "data")
    ]
    sources = {
        pk: source for pk, source in (*links, *poems.values_list("pk", "alias_of")) if source
    }
    families = defaultdict(set)
    for pk in poems.values_list("pk", flat=True):
        first = pk
        while sources.get(first, first) < first:
            first = sources[first]
        families[first].add(pk)
    return list(families.values())


def _versions(page: Any) -> list[dict[str, Any]]:
    """The page's row and then its draft, if it has one."""
    row = {name: getattr(page, name) for name in ("consent", "consent_note", "steering")}
    has_draft = page.has_unpublished_changes and page.latest_revision
    return [row, {**row, **page.latest_revision.content}] if has_draft else [row]


def _settle_consent(apps: Any, poems: Any, versions: dict[int, list[dict[str, Any]]]) -> None:
    refusals = {
        pk: each for pk, own in versions.items() for each in own if each["consent"] == REFUSED
    }
    for pk, own in versions.items():
        kept = refusals.get(pk) or next(iter(refusals.values()), own[-1])
        poems.filter(pk=pk).update(consent=kept["consent"], consent_note=kept["consent_note"])
    if refusals:
        jobs = apps.get_model("poems", "Job")
        links = jobs.pages.through.objects.filter(poempage__in=list(versions))
        ids = list(links.values_list("job", flat=True))
        links.delete()
        jobs.objects.filter(pk__in=ids, pages=None).delete()


def _share_masks(apps: Any, versions: dict[int, list[dict[str, Any]]]) -> None:
    withdrawals = apps.get_model("poems", "Withdrawal").objects
    closed = apps.get_model("poems", "ClosedWord").objects
    pairs = set(withdrawals.filter(page__in=list(versions)).values_list("word", "option"))
    anchors = [
        anchor
        for own in versions.values()
        for version in own
        for anchor in version["steering"].get("closed", [])
    ]
    for pk in versions:
        for word, option in pairs:
            withdrawals.get_or_create(page_id=pk, word=word, option=option)
        for anchor in anchors:
            closed.get_or_create(page_id=pk, anchor=anchor)


class Migration(migrations.Migration):
    dependencies = [("poems", "0007_wishes")]
    operations = [migrations.RunPython(migrate_wishes, migrations.RunPython.noop)]
