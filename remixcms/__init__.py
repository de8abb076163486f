"""The site: settings, addresses, the Celery app and the `remixcms` command."""

# Loaded with Django, so that the web process sends its messages to this app's broker.
from remixcms.celery import app as celery_app

__all__ = ["celery_app"]
