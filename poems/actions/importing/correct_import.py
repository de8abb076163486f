"""Change the pieces of an import in its preview. The last change can be undone."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import F
from django.forms import model_to_dict

from poems.formats import corrections
from poems.formats.imported import FormatError, ImportedPoem
from poems.models import Import, ImportPiece
from scoring.recipe import digest

_UNDONE = ("position", "source", "file_key", "key", "content", "baseline", "is_included", "notes")


def _remember(batch: Import, name: str, pieces: Iterable[ImportPiece], added: Any = None) -> None:
    rows = [
        model_to_dict(each, _UNDONE) | {"id": each.pk, "page_id": each.page_id} for each in pieces
    ]
    batch.undo = {"name": name, "rows": rows, "added": added}
    batch.save(update_fields=["undo"])


def undo(batch: Import) -> int | None:
    """Return the id of the first piece that is back as it was."""
    rows = batch.undo.get("rows", [])
    batch.pieces.filter(pk=batch.undo.get("added")).delete()
    for row in rows:
        ImportPiece(batch=batch, **row).save()
    forget_last_change(batch)
    return rows[0]["id"] if rows else None


def forget_last_change(batch: Import) -> None:
    """Undoing it would also undo what has been typed since."""
    batch.undo = {}
    batch.save(update_fields=["undo"])


def change(
    batch: Import,
    name: str,
    pieces: Iterable[ImportPiece],
    correct: Callable[[ImportedPoem], ImportedPoem],
) -> int:
    """Return how many pieces it changed."""
    changed = [(each, new) for each in pieces if (new := correct(old := each.poem)) != old]
    _remember(batch, name, [piece for piece, _ in changed])
    for piece, poem in changed:
        piece.is_included |= poem.set_aside != piece.content["set_aside"]
        piece.poem = poem
        piece.save(update_fields=["content", "is_included"])
    return len(changed)


def include(batch: Import, pieces: list[ImportPiece], is_included: bool) -> None:
    _remember(batch, "taking back" if is_included else "leaving out", pieces)
    for piece in pieces:
        piece.is_included = is_included
        piece.save(update_fields=["is_included"])


def split(piece: ImportPiece, line: int) -> ImportPiece:
    first, second = corrections.split_at(piece.poem, line)
    batch = piece.batch
    batch.pieces.filter(position__gt=piece.position).update(position=F("position") + 1)
    added = batch.pieces.create(
        position=piece.position + 1,
        source=piece.source,
        file_key=piece.file_key,
        key=digest(piece.key, second.text),
        content=second.to_json(),
        baseline=second.to_json(),
    )
    _remember(batch, "split", [piece], added.pk)
    piece.poem = first
    piece.save(update_fields=["content"])
    return added


def piece_before(piece: ImportPiece) -> ImportPiece | None:
    """The one that it could be joined to."""
    same_file = piece.batch.pieces.filter(source=piece.source, is_included=True)
    return same_file.filter(position__lt=piece.position).last()


def join(piece: ImportPiece) -> ImportPiece:
    """Add a piece to the end of the one before it, and return that."""
    first = piece_before(piece)
    if first is None:
        raise FormatError("No poem comes before it in its file.")
    whole = corrections.joined(first.poem, piece.poem)
    _remember(piece.batch, "join", [first, piece])
    first.poem = whole
    first.save(update_fields=["content"])
    piece.delete()
    return first
