"""What is the same for every test's service, and is most of a short test's time, is made once in a process."""

import atexit
import os
import shutil
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from email.headerregistry import HeaderRegistry
from functools import cache, lru_cache
from pathlib import Path

from sqlalchemy import create_engine, event

from pbem.store.database import Database, sqlite_url
from pbem.store.upgrade import upgrade

_SHARED = "PBEM_TEST_TEMPLATES"
_dialects, _compiled = {}, {}


@cache
def _folder():
    folder = Path(tempfile.mkdtemp(prefix="pbem-test-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def compiled_templates():
    """One for all the processes of a run, which are told of it by the first."""
    if _SHARED not in os.environ:
        (_folder() / "templates").mkdir()
        os.environ[_SHARED] = str(_folder() / "templates")
    return Path(os.environ[_SHARED])


@cache
def migrated_database():
    with closing(Database(sqlite_url(file := _folder() / "empty.sqlite"))) as database:
        upgrade(database)
    return file


def _do_not_wait_for_the_disk(connection, *_):
    connection.execute("PRAGMA synchronous=OFF")


def engine_sharing_compiled_sql(url, **options):
    """SQLAlchemy keeps a compiled statement for one dialect object, and gives each engine a dialect of its own."""
    engine = create_engine(url, **options)
    if engine.name == "sqlite":
        engine.dialect = _dialects.setdefault(engine.name, engine.dialect)
        engine.update_execution_options(compiled_cache=_compiled)
        event.listen(engine, "checkout", _do_not_wait_for_the_disk)
    return engine


class ParsedHeaders(HeaderRegistry):
    """The email package parses a header anew each time that it is looked at."""

    __call__ = lru_cache(maxsize=4096)(HeaderRegistry.__call__)


class ThisThread(ThreadPoolExecutor):
    """One pass of the daemon does a thing at a time, and would change threads some thirty times for it."""

    def submit(self, work, *arguments):
        done = Future()
        try:
            done.set_result(work(*arguments))
        except Exception as error:
            done.set_exception(error)
        return done
