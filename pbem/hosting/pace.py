"""The ways in which a game with deadlines differs from one that acts on each mail, for the host to ask about."""

from typing import NamedTuple

from sqlmodel import select

from engine.ruleset import AnyRuleset
from pbem.hosting.service import Work
from pbem.rulesets import load_ruleset, ruleset_names
from pbem.store.schema import Game


class Pace(NamedTuple):
    has_sheets: bool  # orders wait on a sheet; otherwise each mail is played as it comes
    has_deadlines: bool  # and with them misses, early turns, expiring tokens, held reports and rollbacks
    is_story: bool  # a step is mailed only to those who see it, in a thread, and the site is one page


DEADLINES = Pace(has_sheets=True, has_deadlines=True, is_story=False)
EACH_MAIL = Pace(has_sheets=False, has_deadlines=False, is_story=True)


def pace_of(ruleset: AnyRuleset) -> Pace:
    return EACH_MAIL if ruleset.on_each_mail else DEADLINES


def story_rulesets(work: Work) -> list[str]:
    """Of those that games here have, for a query that leaves their games out."""
    used = set(work.session.exec(select(Game.ruleset).distinct()))
    return [name for name in ruleset_names() if name in used and pace_of(load_ruleset(name)).is_story]
