import random
import re
from pathlib import Path

import pytest

from engine.playtest import Playtest
from games.fading_suns import RULESET
from games.fading_suns.events import Refused
from pbem.reports import markup
from pbem.reports.preview import preview
from pbem.reports.rulebook import rulebook
from pbem.reports.templates import Templates
from tests.games.fading_suns.table import Table, soiree


def test_prose_is_kept_as_written():
    table = soiree()
    first = '"Roll, you DOG; roll!"\n  - and/or *so* he said // twice\n/ a slash <b>&amp;</b>'
    events = table.post("Felix", f"\n\n{first}\n\n# Pass\n\n")
    assert [event.text for event in events] == [first, "# Pass"]
    page = preview(table, "Gorgool")
    assert "".join(f"| {line}\n" for line in first.split("\n")) in page.text
    assert "&lt;b&gt;&amp;amp;" in page.html


def test_a_clients_line_breaks_are_undone_but_a_poets_are_kept():
    table = soiree()
    wrapped = "Gorgool sets down his fifth cup, and searches the long life of the\nBaron for a virtue."
    prose, verse = table.post("Gorgool", f"{wrapped}\n\nO Hawkwood, punctual and tall\nand never late at all")
    assert (prose.text, prose.unwrapped) == (wrapped, wrapped.replace("\n", " "))
    assert verse.unwrapped == verse.text


def test_a_wrapped_list_is_joined_again():
    table = soiree()
    events = table.post("Felix", "/skills Shoot 3, Charm 2,\nSneak 1, Lore\n(debts) 4\nFelix bows.")
    assert [change.name for change in events[0].changes] == ["Shoot", "Charm", "Sneak", "Lore (debts)"]
    assert events[1].text == "Felix bows."


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("/rol Wits", "Did you mean /roll?"),
        ("/me bows", "Prose needs no command"),
        ("/xyzzy", "must not start with a slash"),
        ("/odds high", "/ODDS <goal>"),
        ("/roll Wits; /roll Dexterity", "a line of its own"),
        ("/skills Shoot 3,", "cut short"),
        ("word " * 5000, "20000 characters"),
        ("/armour 1\n" * 61, "60 commands"),
        ("/ooc Hi\n" * 70, "60 commands"),
    ],
    ids=lambda value: value[:20],
)
def test_one_fault_stops_the_whole_mail(text, why):
    assert why in soiree().refusal("Felix", f"Felix bows.\n/roll Wits\n{text}")


def test_a_blank_mail_is_no_post():
    parsed = soiree().parse("Felix", "\n  \n")
    assert (parsed.orders, parsed.problems) == ([], [])


def test_a_clash_between_mails_of_one_turn_drops_the_rest_of_the_later():
    table = Table()
    events = table.play({"Felix": "/character Ode", "Ana": "/character Ode\nI am Ode."})
    assert isinstance(events[-1], Refused)
    assert "The name Ode is taken" in table.text("Ana")


def test_the_state_does_not_grow_with_the_story():
    table = soiree()
    sizes = []
    for _ in range(90):
        table.post("Narrator", "Time passes.\n/call Felix for Wits\n/secret roll against 9")
        table.post("Felix", "Felix waits.\n/roll\n/whisper Gorgool\nPsst.\n/roll d6")
        sizes.append(len(RULESET.dump(table.state)))
    assert sizes[10] == sizes[-1]


def test_the_longest_post_fits_a_mail():
    table = soiree()
    attack = "/attack Felix with rapier for Estaban ; " + "why " * 49 + "\n"
    table.post("Narrator", attack * 20 + ("word " * 13 + "\n") * 300, goal=[13] * 20)
    assert len(preview(table, "Narrator").html) < 80_000


def test_the_sample_scene_plays_and_its_archive_keeps_the_secrets():
    game = Playtest(RULESET)
    story = "".join(preview(game, None).text for _ in game.turns())
    story += markup.plain(Templates().part(RULESET, "appendix.j2", view=game.view(None)))
    assert not game.refused
    for words in ("Scene 1: The Hawkwood soiree", "punctuality", "Roll 5.", "Played by Felix", "Mind Sight 3"):
        assert words in story
    for secret in ("footman", "thief", "Secret roll", "Private roll", "paid to keep"):
        assert secret not in story


@pytest.mark.parametrize("seat", ["Felix", "Narrator"])
def test_the_first_mails_examples_can_be_sent_as_they_are(seat):
    table = Table()
    lines = {one: re.findall(r"^; (.+)", preview(table, one).text, re.MULTILINE) for one in ("Felix", "Narrator")}
    for one in dict.fromkeys(["Felix", seat]):
        assert len(table.post(one, "\n".join([*lines[one], "And so it begins."]))) > 3


def test_the_rulebook_is_the_one_in_docs():
    assert Path(__file__).parents[3].joinpath("docs/rules/fading-suns.md").read_text() == rulebook(RULESET, "markdown")


LINES = [f"/{form.example}" for form in RULESET.grammar.reference] + [
    "/whisper Felix",
    "/whisper Gorgool: psst",
    "/secret",
    "Some prose.",
    "",
    "/npc Estaban",
    "/npc Ode, a spy",
    "/character Ode",
    "/character Gorgool",
    "/characteristics Wits 7, Dexterity 6",
    "/skills Melee 7",
    "/roll Wits ; why not",
    "/roll for Felix",
    "/roll Wits for Ode",
    "/aid Ode with Wits",
    "/aid Felix with Wits",
    "/call everyone for Wits -1",
    "/attack Felix with rapier for Estaban",
    "/attack Ode with rapier",
    "/wound Ode 2",
    "/remove Ode",
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_any_mail_that_parses_is_carried_out_and_shows_outsiders_nothing(seed):
    pick, table, posted = random.Random(seed), soiree(), 0
    everyone = [*table.seats, None]
    for _ in range(150):
        seat, text = pick.choice(["Narrator", *table.seats]), "\n".join(pick.choices(LINES, k=pick.randint(1, 3)))
        orders = table.parse(seat, text).orders
        if not orders:
            continue
        again = table.parse(seat, "\n".join(order.text for order in orders)).orders
        assert [(order.action, order.text) for order in again] == [(order.action, order.text) for order in orders]
        before = [table.view(one) for one in everyone]
        table.post(seat, text)
        posted += 1
        assert table.seen_by("Narrator") == table.events
        assert table.seen_by(seat)
        for one, view in zip(everyone, before, strict=True):
            assert table.seen_by(one) or table.view(one) == view, (seat, text, one)
        assert "None" not in table.text("Narrator")
    assert posted > 15


@pytest.mark.parametrize(
    "line",
    [
        "Whisper to Decados: hush",
        "whisper to the Narrator: hush",
        "[/whisper Ana]",
        "(whisper Ana) hush",
        "//whisper Ana",
    ],
)
def test_a_whisper_that_is_nearly_right_is_not_posted(line):
    assert "slash" in soiree().refusal("Gorgool", f"{line}\nI have the key.")


def test_prose_may_speak_of_whispering():
    text = "Whisper to Felix if you dare, he thinks.\nWhisper of silk: the Baroness is here."
    assert [event.text for event in soiree().post("Gorgool", text)] == [text]
