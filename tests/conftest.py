import importlib.util
import os
import shutil
from contextlib import closing
from unittest import mock

import pytest
from hypothesis import settings

from pbem.process_pool import calm_garbage_collection
from tests.support import programs, reuse
from tests.support.network import Smtp
from tests.support.web import served
from tests.support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep each test's games in PostgreSQL, not SQLite")
    parser.addoption("--record", action="store_true", help="write the golden playthroughs anew")


def pytest_configure():
    reuse.compiled_templates()


def pytest_xdist_auto_num_workers():
    """More than the cores, since many tests wait for a server or a timeout."""
    return os.cpu_count() + 1


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI every program is installed, so a skip would hide a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


def need(found, program):
    return found or pytest.skip(f"{program} is not installed")


@pytest.fixture(scope="session", autouse=True)
def quick_process():
    calm_garbage_collection()
    quick_engine = mock.patch("pbem.store.database.create_engine", reuse.engine_sharing_compiled_sql)
    with quick_engine, mock.patch("os.fsync", lambda descriptor: None):  # no test cuts the power
        yield


@pytest.fixture(scope="session")
def postgres():
    need(programs.find_postgres() and importlib.util.find_spec("psycopg"), "PostgreSQL")
    with closing(programs.Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def chromium():
    names = "chromium-headless-shell", "chromium", "chromium-browser"  # the first takes half the time
    return need(next(filter(None, map(shutil.which, names)), None), "Chromium")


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


@pytest.fixture
def world(tmp_path, database):
    with closing(World(tmp_path, database=database)) as made:
        yield made


@pytest.fixture(scope="module")
def module_world(tmp_path_factory):
    """For a module to build a position once, and for each of its tests to `become`."""
    with closing(World(tmp_path_factory.mktemp("module"))) as made:
        yield made


@pytest.fixture(scope="session")
def first_nova(tmp_path_factory):
    with closing(World(tmp_path_factory.mktemp("nova"))) as made:
        made.start()
    return made


@pytest.fixture
def nova(world, database, first_nova):
    """A game of four players that has just sent report 0."""
    world.start() if database else world.become(first_nova)
    return world


@pytest.fixture
def web(tmp_path, database):
    with served(tmp_path, database=database) as made:
        yield made
