"""Find the pages that new pieces may be revised versions of."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from wagtail.contrib.redirects.models import Redirect

from poems.actions.importing.redirect_old_addresses import old_paths
from poems.formats.imported import ImportedPoem
from poems.models import EssayPage, PoemPage

_AT_ONCE = 400


def version_warnings(pieces: Sequence[ImportedPoem]) -> Iterator[list[str]]:
    """For each piece, a warning if a page has its old address, or its title and poet."""
    moved = Redirect.objects.filter(redirect_page__isnull=False)
    by_path = {
        path: (title, slug)
        for path, title, slug in moved.values_list(
            "old_path", "redirect_page__title", "redirect_page__slug"
        )
    }
    for start in range(0, len(pieces), _AT_ONCE):
        some = pieces[start : start + _AT_ONCE]
        by_title = _by_title([each.title for each in some])
        for each in some:
            paths = old_paths(each.post) if each.post else []
            alike = [("old address", *by_path[path]) for path in paths if path in by_path]
            alike += [
                ("title", each.title, slug)
                for slug, poet in by_title[each.title]
                if not (poet and each.poet) or poet.casefold() == each.poet.casefold()
            ]
            yield [
                f"The page “{title}” ({slug}) has the same {what} and may be another version of "
                "it. Importing this piece makes a second page, and leaves that one as it is."
                for what, title, slug in alike[:1]
            ]


def _by_title(titles: list[str]) -> dict[str, list[tuple[str, str | None]]]:
    """The slug of each page, with each of the people that it names."""
    found: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
    kinds: dict[Any, str] = {PoemPage: "contributors__person__title", EssayPage: "author__title"}
    for model, person in kinds.items():
        pages = model.objects.filter(title__in=titles).order_by("id")
        for title, slug, name in pages.values_list("title", "slug", person):
            found[title].append((slug, name))
    return found
