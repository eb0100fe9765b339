import importlib.util
import os
import shutil
from contextlib import closing

import pytest
from hypothesis import settings

from tests.support import programs
from tests.support.network import Smtp
from tests.support.web import served
from tests.support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep each test's games in PostgreSQL, not SQLite")
    parser.addoption("--record", action="store_true", help="write the golden playthroughs anew")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI every program is installed, so a skip would hide a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


def need(found, program):
    return found or pytest.skip(f"{program} is not installed")


@pytest.fixture(scope="session")
def template_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("templates")


@pytest.fixture(scope="session")
def postgres():
    need(programs.find_postgres() and importlib.util.find_spec("psycopg"), "PostgreSQL")
    with closing(programs.Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def chromium():
    return need(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")


@pytest.fixture
def dovecot():
    need(programs.find_dovecot(), "Dovecot")
    with closing(programs.Dovecot()) as server:
        yield server


@pytest.fixture
def smtp():
    with closing(Smtp()) as server:
        yield server


@pytest.fixture
def database(request):
    """A URL, or None for SQLite."""
    return request.getfixturevalue("postgres").new_database() if request.config.getoption("postgres") else None


@pytest.fixture(scope="session")
def prepared(tmp_path_factory, template_cache):
    """A new service and one with a game, to be copied: building them is most of a short test."""
    worlds = [World(tmp_path_factory.mktemp(name), cache=template_cache) for name in ("new", "nova")]
    worlds[1].start()
    for made in worlds:
        made.close()
    return worlds


@pytest.fixture
def world(tmp_path, database, template_cache, prepared):
    with closing(World(tmp_path, database=database, cache=template_cache, like=prepared[0])) as made:
        yield made


@pytest.fixture(scope="module")
def module_world(tmp_path_factory, template_cache, prepared):
    """For a module to build a position once, and for each of its tests to `become`."""
    with closing(World(tmp_path_factory.mktemp("module"), cache=template_cache, like=prepared[0])) as made:
        yield made


@pytest.fixture
def nova(world, database, prepared):
    """A game of four players that has just sent report 0."""
    world.start() if database else world.become(prepared[1])
    return world


@pytest.fixture
def web(tmp_path, database, template_cache):
    with served(tmp_path, database=database, cache=template_cache) as made:
        yield made
