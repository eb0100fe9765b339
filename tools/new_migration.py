"""Write the migration that brings the schema to the models: python tools/new_migration.py 0004 "What it does" """

import sys

from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine

from pbem.store.upgrade import MIGRATIONS


def main(revision: str, message: str) -> None:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS))
    with create_engine("sqlite://").begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        command.revision(config, message, autogenerate=True, rev_id=revision)
    print(f'Read it over, and set HEAD = "{revision}" in pbem/store/upgrade.py.')


if __name__ == "__main__":
    main(*sys.argv[1:])
