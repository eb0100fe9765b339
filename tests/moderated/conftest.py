import pytest

from tests.support.moderated import opened


@pytest.fixture(scope="module")
def at_turn_one(module_world):
    opened(module_world)
    module_world.close()
    return module_world


@pytest.fixture
def coup(world, database, request):
    """A game that is settled by hand, and takes orders for turn 1."""
    opened(world) if database else world.become(request.getfixturevalue("at_turn_one"))
    return world
