"""Make a test's rolled-back transaction look to the product as if there were none.

What waits for a commit then runs when the product's own transaction ends, and pages are cached.
"""

from contextlib import nullcontext

import pytest
from django.core.cache import caches
from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper


def in_own_transaction():
    return any(not block._from_testcase for block in connection.atomic_blocks)


class ProductsView:
    in_atomic_block = property(lambda _: in_own_transaction())


def then_commit(method):
    def committing(*arguments, **options):
        result = method(*arguments, **options)
        if connection.in_atomic_block and not (in_own_transaction() or connection.needs_rollback):
            waiting, connection.run_on_commit = connection.run_on_commit, []
            for _, callback, _ in waiting:
                callback()
        return result

    return committing


@pytest.fixture(autouse=True)
def commits(request, monkeypatch):
    caches["pages"].clear()
    if "db" in request.fixturenames:
        for owner, name in ((transaction.Atomic, "__exit__"), (BaseDatabaseWrapper, "on_commit")):
            monkeypatch.setattr(owner, name, then_commit(getattr(owner, name)))
        monkeypatch.setattr("poems.serving.cache.connection", ProductsView())
        monkeypatch.setattr("poems.worker.waking._send_aside", lambda: None)
    is_committed = (
        "transactional_db" in request.fixturenames or "live_server" in request.fixturenames
    )
    if not is_committed:  # A heartbeat's own connection would wait for ever for the test's rows.
        monkeypatch.setattr("poems.worker.runner.Runner._heartbeat", lambda *_: nullcontext())
