import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "remixcms.settings")

app = Celery("remixcms")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["remixcms"])
app.set_default()
