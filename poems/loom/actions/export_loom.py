"""A loom as a file."""

from poems.loom.formats.export import dumps
from poems.loom.models import Loom


def export_loom(loom: Loom) -> str:
    about = {"title": loom.title, "brief": loom.brief, "tools": loom.tools}
    return dumps(loom.tree(), loom.selected, about)
