import logging

from django.core.mail.backends.smtp import EmailBackend

logger = logging.getLogger(__name__)


class Backend(EmailBackend):
    """Logs a mail server that cannot be used. Wagtail would fail the editor's save with it."""

    has_failed = False

    def open(self) -> bool | None:
        if self.has_failed:  # Each recipient would otherwise wait out the time-out again.
            return None
        try:
            return super().open()
        except OSError as error:
            logger.error(
                "No mail was sent: %s:%s cannot be used (%s).", self.host, self.port, error
            )
            self.connection, self.has_failed = None, True
            return None
