"""Tasks for a worker, which must be able to import them."""

import re

from sqlmodel import select

from pbem.store.schema import Game


def spin(work):
    yield "begun"
    re.fullmatch("(a+)+b", "a" * 100)


def hoard(work):
    yield "begun"
    yield len(bytearray(2 << 30))


def count_games(work):
    yield len(work.session.exec(select(Game)).all())
