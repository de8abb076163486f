import pytest

from tests.pages import make_poem
from tests.poems.classroom.people import POEM, Teacher


@pytest.fixture
def poem(site):
    return make_poem(POEM, "Evening", poet="Anon")


@pytest.fixture
def teacher(log_in):
    return Teacher(log_in("Teachers"))


@pytest.fixture
def still_clock(monkeypatch):
    """No minute ends in the middle of a test."""
    monkeypatch.setattr("poems.serving.limits._minute", lambda: 40_000_000)
