import pytest

from tests.repository import Repository


@pytest.fixture
def repository(project):
    """A repository whose one commit declares a sound implementation of the toy method."""
    made = Repository(project)
    made.declare()
    made.kernel("pass")
    made.commit()
    return made
