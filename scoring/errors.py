"""Errors whose message is written for an editor and can be shown as it is."""


class ScoringError(Exception):
    """Something that a person can put right; the message says what."""


class TextError(ScoringError):
    """A text, or the menus given for it, cannot be used."""


class ModelError(ScoringError):
    """A model cannot be downloaded, loaded or run."""


class DeviceError(ModelError):
    """A model is sound, but the device has no room for it or cannot run it."""


class MemoryShortageError(DeviceError):
    """The device has no room just now. Another program may give some back."""
