"""The languages that a poem can be marked with."""

from django.conf import settings
from django.conf.locale import LANG_INFO
from django.core.validators import RegexValidator

NAMES = {
    **{
        code: str(info["name"])
        for code, info in LANG_INFO.items()
        if "name" in info and "-" not in code
    },
    "zh": "Chinese",
    "grc": "Ancient Greek",
    "la": "Latin",
    "sco": "Scots",
    "yi": "Yiddish",
    "mul": "Several languages",
    "und": "Another language",
}

validate_tag = RegexValidator(
    r"\A[a-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z", "Give a language tag such as en, fr or zh-Hant."
)


def language_choices(present: str | None) -> list[tuple[str, str]]:
    """An imported poem may carry a finer tag than the list has."""
    names = {present: present, **NAMES} if present else NAMES
    return sorted(names.items(), key=lambda choice: choice[1])


def language_name(tag: str) -> str:
    return NAMES.get(tag.split("-")[0], tag)


def model_is_set_up_for(tag: str) -> bool:
    return tag.split("-")[0] in settings.REMIXCMS_MODEL_LANGUAGES
