from contextlib import closing

import pytest

from tests.support.world import FELIX, INA, NARRATOR, World


@pytest.fixture(scope="session")
def first_campaign(tmp_path_factory):
    with closing(World(tmp_path_factory.mktemp("campaign"))) as made:
        made.start(players={"Narrator": NARRATOR, "Felix": FELIX, "Ina": INA}, ruleset="fading-suns")
    return made


@pytest.fixture
def campaign(world, first_campaign):
    """A role-playing table that has just begun."""
    world.become(first_campaign)
    return world
