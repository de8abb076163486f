"""How a stored model is treated. By default it is backed up, and changing it outdates the cache."""


class OffPage:
    """A mixin for rows that no cached page depends on."""

    wagtail_reference_index_ignore = True


class Passing(OffPage):
    """A mixin for rows that are in no backup: they are made again, or are meant to expire."""
