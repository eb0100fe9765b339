from tests.support.programs import QuickServe
from tools.soak import soak


def test_a_short_soak(tmp_path, database, dovecot):
    figures = soak(tmp_path, kills=10, seed=1, database=database, serve=QuickServe)
    assert min(figures["filed"], figures["turns"]) > 0
