from django.utils.html import format_html
from wagtail.admin.compare import TextFieldComparison


class VerseComparison(TextFieldComparison):
    """Keeps lines and spaces, so that a changed indent or line break can be seen."""

    def htmldiff(self) -> str:
        return format_html(
            '<div dir="auto" style="white-space: pre-wrap">{}</div>', super().htmldiff()
        )
