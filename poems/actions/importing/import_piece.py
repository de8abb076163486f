"""Import one poem or essay, in a transaction of its own. One that has a page gets no second."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from poems.actions.import_poem import import_key, import_poem, is_untouched, publish_if_new
from poems.actions.importing.correct_page import correct_page, edited_parts, save_for_import
from poems.actions.importing.import_pictures import PictureFinder, PictureImporter
from poems.actions.importing.import_post import import_post
from poems.actions.importing.redirect_old_addresses import old_paths, redirect_old_addresses
from poems.actions.request_scoring import treat_as_bulk
from poems.formats.imported import ImportedPoem, Post
from poems.models import EssayPage, ImportPiece, PoemPage
from poems.serving.cache import changes_unannounced
from scoring.language.guess import guess_language

Outcome = ImportPiece.Outcome

_AT_ONCE = 400


@dataclass(frozen=True)
class Choices:
    """What holds for every piece of one import."""

    publish: bool = False
    remix: bool = True
    user: Any = None
    language: str = ""
    is_bulk: bool = False
    """Their scoring waits for other work, and the caller announces them to readers at the end."""
    find_picture: PictureFinder = lambda _: None


@dataclass
class Result:
    outcome: Outcome
    page: Any = None
    notes: list[str] = field(default_factory=list)
    is_new: bool = False
    is_held_back: bool = False
    """Its corrections were not made, as they would have overwritten an edit."""


def find_imported(pieces: Sequence[tuple[str, ImportedPoem]]) -> list[Any]:
    """The page, or None, of each piece. Each has its `import_key` from before corrections."""
    pages = []
    for start in range(0, len(pieces), _AT_ONCE):
        some = pieces[start : start + _AT_ONCE]
        keys, titles = [key for key, _ in some], [each.title for _, each in some]
        poems = PoemPage.objects.order_by("-id")
        essays = EssayPage.objects.order_by("-id").filter(import_key__in=keys)
        by_key = {(each.import_key, False): each for each in poems.filter(import_key__in=keys)}
        by_key |= {(each.import_key, True): each for each in essays}
        by_words = {
            (each.title, each.published_text): each for each in poems.filter(title__in=titles)
        }
        for key, each in some:
            same_words = by_words.get((each.title, each.text)) if each.text else None
            pages.append(
                by_key.get((key, each.is_essay)) or (None if each.is_essay else same_words)
            )
    return pages


def import_piece(
    found: ImportedPoem,
    choices: Choices,
    key: str = "",
    baseline: ImportedPoem | None = None,
    wants_own_page: bool = False,
) -> Result:
    """`baseline` is the piece before its corrections."""
    key = key or import_key(found)
    try:
        with transaction.atomic():
            page = None if wants_own_page else find_imported([(key, found)])[0]
            if page is None:
                with changes_unannounced(choices.is_bulk):
                    result = _make(found, key, choices)
            else:
                result = _revisit(page, found, baseline or found, choices)
            # A draft that merely has the words of another post's page is not that post.
            if found.post and (result.page.import_key == key or not found.is_draft):
                result.notes += redirect_old_addresses(result.page, found.post)
            return result
    except PermissionDenied as error:
        return Result(Outcome.FAILED, notes=[str(error) or "You may not publish it."])
    except ValidationError as error:
        return Result(Outcome.FAILED, notes=error.messages)


def _make(found: ImportedPoem, key: str, choices: Choices) -> Result:
    language = choices.language or found.about.language or guess_language(found.text)
    fields = {"language": language, "remix_enabled": choices.remix}
    pictures = PictureImporter(choices.find_picture, choices.user)
    if found.post:
        page = import_post(found, found.post, key, pictures, **fields)
    else:
        page = import_poem(found, False, choices.user, key, (), **fields)
    notes = pictures.notes + _publish(page, found, choices)
    if choices.is_bulk and isinstance(page, PoemPage):
        treat_as_bulk([page])
    return Result(Outcome.PUBLISHED if page.live else Outcome.DRAFT, page, notes, is_new=True)


def _revisit(page: Any, found: ImportedPoem, baseline: ImportedPoem, choices: Choices) -> Result:
    if found != baseline and (parts := edited_parts(page, baseline, found)):
        note = (
            f"Your corrections would overwrite later edits of its page ({parts}), so the page "
            "was left as it is. Make them on the page itself."
        )
        return Result(Outcome.ALREADY_THERE, page, [note], is_held_back=True)
    was_live, notes = page.live, []
    publish = choices.publish and not found.is_draft
    is_corrected = correct_page(page, baseline, found, publish, choices.user)
    if isinstance(page, PoemPage) and page.remix_enabled and not choices.remix:
        if is_untouched(page):
            draft = page.get_latest_revision_as_object()
            draft.remix_enabled = False
            save_for_import(page, draft, False, choices.user)
        else:
            notes.append("Remix Mode is on for its page, and was left so.")
    if found.about.witnesses:
        notes.append("It has a page already. The file’s witnesses are not added to it.")
    if not was_live:
        notes += _publish(page, found, choices)
    elif is_corrected and page.has_unpublished_changes:
        notes.append("The corrections are in its draft, which has not been published.")
    if page.live and not was_live:
        return Result(Outcome.PUBLISHED, page, notes)
    return Result(Outcome.CORRECTED if is_corrected else Outcome.ALREADY_THERE, page, notes)


def _holds_other_text(page: Any, text: str, post: Post) -> bool:
    """Whether an earlier import joined a post to it, which this reading knows nothing of."""
    drafts = ImportPiece.objects.filter(page=page, content__post__is_draft=True).exclude(outcome="")
    others = page.redirect_set.exclude(old_path__in=old_paths(post))
    differs = isinstance(page, PoemPage) and page.latest_revision.content["published_text"] != text
    return differs and (drafts.exists() or others.exists())


def _publish(page: Any, found: ImportedPoem, choices: Choices) -> list[str]:
    """Return why a page that was to be published is still a draft."""
    if not choices.publish:
        return []
    if found.post and found.post.is_draft:
        return [f"It was not public on the old site, so it stays a draft. {found.post.why_draft}"]
    if found.post and is_untouched(page) and _holds_other_text(page, found.text, found.post):
        return ["Its page has text that may not be public on the old site, so it stays a draft."]
    publish_if_new(page, choices.user)
    touched = "Someone has worked on its page or taken it down, so it stays a draft."
    return [] if page.live else [touched]
