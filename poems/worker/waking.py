"""Tell a worker that there is work. Losing the message costs only a moment: workers also look."""

import logging
import threading

from celery import current_app
from django.db import transaction

from poems.hosting import is_guest

logger = logging.getLogger(__name__)

TASK = "poems.work"

_PATIENCE = 0.25
_sending = threading.Lock()


def wake_worker() -> None:
    """Send the message once the transaction commits, without waiting on a broker that is down."""
    if not is_guest():  # A host's worker has no broker, and only looks.
        transaction.on_commit(_send_aside)


def _send_aside() -> None:
    if _sending.acquire(blocking=False):
        sender = threading.Thread(target=_send, daemon=True)
        sender.start()
        sender.join(_PATIENCE)


def _send() -> None:
    try:
        with current_app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            current_app.send_task(TASK, connection=connection, ignore_result=True)
    except Exception as error:  # Each transport has errors of its own.
        logger.warning("The broker is out of reach (%s). Jobs wait until it is back.", error)
    finally:
        _sending.release()
