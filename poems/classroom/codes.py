"""The short code by which a class finds an exercise."""

import secrets

# No vowel, so that no code spells a word, and nothing that is easily misread from a screen.
ALPHABET = "CDFGHJKMNPQRTVWX234679"
LENGTH = 8


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def is_code(text: str) -> bool:
    return len(text) == LENGTH and set(text) <= set(ALPHABET)


def read_code(typed: str) -> str:
    """A code may be typed in either case, with any spaces or dashes."""
    return "".join(filter(str.isalnum, typed[:40])).upper()


def spaced(code: str) -> str:
    return f"{code[: LENGTH // 2]} {code[LENGTH // 2 :]}"
