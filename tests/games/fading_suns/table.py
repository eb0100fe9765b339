"""A table to play tests at."""

from engine.dice import ScriptedDice
from engine.playtest import Playtest
from games.fading_suns import RULESET
from games.fading_suns.events import Rolled
from pbem.reports import markup
from pbem.reports.pages import turn_names
from pbem.reports.preview import preview
from pbem.reports.templates import built_in_templates
from tests.games.prepared import built_once


class Table(Playtest):
    def __init__(self, seats=("Narrator", "Felix", "Gorgool", "Ana"), **options):
        super().__init__(RULESET, seats, options=options)

    def post(self, seat, text, **dice):
        """Send a mail that must pass, and that must use up the dice scripted for it."""
        scripted = ScriptedDice(dice)
        self.play_strictly({seat: text}, scripted)
        assert not self.refused
        assert not any(scripted.left.values())
        return self.events

    def roll(self, seat, text, goal=10, **dice):
        self.post(seat, text, goal=[goal], **dice)
        return self.one(Rolled)

    def refusal(self, seat, text):
        """Why a mail is stopped, whole."""
        parsed = self.parse(seat, text)
        assert parsed.problems
        assert not parsed.orders
        return " ".join(problem.message for problem in parsed.problems)

    def sheet(self, name):
        return next(one.sheet for one in self.state.characters if one.name.startswith(name))

    def names(self, seat):
        return [one.name for one in self.view(seat).characters]

    def text(self, seat):
        return " ".join(preview(self, seat).text.split())

    def mailings(self, seat):
        return self.ruleset.mailings(self.view(seat), self.seen_by(seat))

    def source(self, template, seat, mailing=None):
        """A template's markup, as the host would have it for that mail."""
        events = mailing.events if mailing else self.seen_by(seat)
        names = turn_names(seat, self.turn, self.view(seat), events, [], self.waiting)
        return built_in_templates().part(self.ruleset, template, **names, mailing=mailing)

    def words(self, template, seat, mailing=None):
        return " ".join(markup.plain(str(self.source(template, seat, mailing))).split())


@built_once
def soiree(**options):
    """Felix and Gorgool have characters, Ana has none yet, and the narrator keeps Estaban."""
    table = Table(**options)
    table.post(
        "Felix",
        "/character Felix Decados\n/characteristics Dexterity 6, Wits 5\n/skills Melee 7, Observe 4\n"
        "/weapons rapier\n/vitality 10",
    )
    table.post("Gorgool", "/character Gorgool\n/characteristics Wits 6, Passion 7\n/skills Perform (lute) 7")
    table.post(
        "Narrator",
        "/npc Estaban de Aragon\n/characteristics Dexterity 7\n/skills Melee 6\n/weapons rapier\n/vitality 9",
    )
    return table
