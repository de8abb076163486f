import pytest

from tests.poems.loom.trees import Tab


@pytest.fixture
def tab(log_in):
    """An editor, with a small loom open."""
    return Tab(log_in("Editors"))
