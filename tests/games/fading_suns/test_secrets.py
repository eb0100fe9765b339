import pytest

from games.fading_suns import RULESET
from tests.games.fading_suns.hidden import alter_secrets
from tests.games.fading_suns.table import soiree

READERS = ("Narrator", "Felix", "Gorgool", "Ana", None)


def readers(table, words):
    return [seat for seat in READERS if words in table.text(seat)]


@pytest.mark.parametrize(
    "text",
    [
        "/whisper Gorgool\nThe wine is drugged.",
        "/whisper to gorgool:\n\nThe wine is drugged.",
        "/whisper Gorgool: Listen.\nThe wine is drugged.",
        "/whisper Gorgool: The wine is drugged.",
        "/ whisper Gorgool\nThe wine is drugged.",
        "*/Whisper Gorgool, Narrator*\nThe wine is drugged.",
    ],
)
def test_a_whisper_reaches_its_seats_and_the_narrator(text):
    table = soiree()
    table.post("Felix", text)
    assert readers(table, "The wine is drugged.") == ["Narrator", "Felix", "Gorgool"]
    assert not table.seen_by("Ana")
    assert not table.seen_by(None)
    assert "; /whisper Felix" in table.text("Gorgool")


def test_one_mail_can_have_several_audiences():
    table = soiree()
    table.post("Narrator", "One.\n/whisper Decados\nTwo.\n/secret\nThree.\n/whisper everyone\nFour.\n/table\nFive.")
    heard = [len(readers(table, word)) for word in ("One.", "Two.", "Three.", "Four.", "Five.")]
    assert heard == [5, 2, 1, 4, 5]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("/wisper Gorgool\nSecret.", "Did you mean /whisper?"),
        ("/whisper Gorgol\nSecret.", "Did you mean Gorgool?"),
        ("/whisper Gorgool the wine is drugged", "seat"),
        ("/whisper\nSecret.", "/WHISPER"),
        ("/w Gorgool\nSecret.", "/whisper"),
        ("; /whisper Gorgool\nSecret.", "remove the mark"),
        ("whisper to Gorgool\nSecret.", "begins with a slash"),
        ("Secret.\n/whisper Gorgool", "This whisper is empty"),
        ("/secret I palm the ring", "on a line of its own"),
        ("/secret roll Wits + Observe ; to see whether Gorgool has noticed that I\ntook his purse", "wrapped"),
    ],
)
def test_a_slip_never_publishes_private_words(text, why):
    assert why in soiree().refusal("Felix", text)


def test_secret_covers_one_command():
    table = soiree()
    table.post("Felix", "/secret /roll Wits + Observe\nFelix yawns.")
    assert readers(table, "Observe 4") == ["Narrator", "Felix"]
    assert len(readers(table, "Felix yawns.")) == 5


def test_private_parts_leave_no_trace_in_what_others_get():
    plain, busy = soiree(), soiree()
    public = ["One.", "", "Two.", "/armour 1 for Felix", "/shield 1 for Felix", "/roll Wits for Gorgool"]
    private = "\n/secret roll Wits for Felix\n/whisper Felix\nPsst.\n/npc Spy\n/roll d6\n/call Felix for Wits\n/table\n"
    plain.post("Narrator", "\n".join(public), goal=[3])
    busy.post("Narrator", private.join(public), goal=[3] * 6)
    for seat in ("Gorgool", None):
        assert busy.seen_by(seat) == plain.seen_by(seat)
        assert busy.view(seat) == plain.view(seat)


def test_each_audience_numbers_its_own_rolls():
    table = soiree()
    text = "/roll d6\n/secret roll d6\n/secret roll d6\n/whisper Felix\n/roll d6\n/table\n/roll d6"
    assert [event.number for event in table.post("Narrator", text)] == [1, 1, 2, 1, 2]


def test_the_answer_to_a_call_goes_to_those_who_heard_it():
    table = soiree()
    table.post("Narrator", "/whisper Felix\n/call Felix for Wits -1\n/table\n/call Gorgool for Wits")
    assert table.roll("Felix", "Felix frowns.\n/roll").to == ("Narrator", "Felix")
    assert "Others heard the call" in table.refusal("Gorgool", "/secret roll")
    assert table.roll("Narrator", "/secret roll Wits for Gorgool").to == ("Narrator",)
    assert table.roll("Gorgool", "/roll").to == ("*",)


def test_aid_stays_with_its_audience():
    table = soiree()
    table.roll("Gorgool", "/aid Felix with Wits", 3)
    table.roll("Gorgool", "/whisper Felix\n/aid Felix with Passion", 6)
    assert table.roll("Felix", "/secret roll Wits").result.goal == 5
    assert table.roll("Felix", "/roll Wits").result.goal == 6
    assert table.roll("Felix", "/whisper Gorgool\n/roll Wits").result.goal == 7


@pytest.mark.parametrize(
    "text", ["skills Melee 9 for Felix", "wound Felix 1", "budget 5", "scene Dawn", "remove Estaban", "reveal Estaban"]
)
def test_what_the_table_would_see_cannot_be_done_in_secret(text):
    assert "cannot be whispered or secret" in soiree().refusal("Narrator", f"/secret {text}")


def test_a_private_blow_does_not_mark_an_open_sheet():
    table = soiree()
    table.roll("Narrator", "/whisper Felix\n/attack Felix with rapier for Estaban", 1, damage=[1] * 5)
    assert readers(table, "would take 5 damage") == ["Narrator", "Felix"]
    assert table.sheet("Felix").wounds == 0


def test_a_closed_sheet_is_the_narrators_until_revealed():
    table = soiree()
    table.roll("Felix", "/attack Estaban with rapier", 1, damage=[1] * 5)
    assert readers(table, "Vitality 4 of 9") == ["Narrator"]
    assert table.view("Felix").characters[0].sheet is None
    table.post("Narrator", "/reveal Estaban")
    assert len(readers(table, "Vitality 4 of 9")) == 5


def test_a_secret_character_is_unknown_until_it_appears():
    table = soiree()
    unheard_of = table.refusal("Felix", "/attack Assassin with rapier")
    table.post("Narrator", "/secret\n/npc Assassin\n/characteristics Dexterity 9")
    assert table.refusal("Felix", "/attack Assassin with rapier") == unheard_of
    table.post("Narrator", "/whisper Felix\n/roll Dexterity for Assassin")
    assert [seat for seat in READERS if "Assassin" in table.names(seat)] == ["Narrator", "Felix"]
    table.post("Narrator", "/npc Assassin")
    assert "Assassin" in table.names(None)
    assert table.sheet("Assassin").levels("characteristic") == {"Dexterity": 9}


def test_a_secret_character_gives_up_a_name_that_a_player_picks():
    table = soiree()
    table.post("Narrator", "/secret npc Ode")
    table.post("Ana", "/character ode")
    assert readers(table, "Ode is now called Ode 2") == ["Narrator"]


def test_the_narrators_secrets_change_no_other_view():
    table = soiree()
    before = [table.view(seat) for seat in READERS]
    alter_secrets(table.state, "Narrator")
    RULESET.validate(table.state)
    assert [table.view(seat) == view for seat, view in zip(READERS, before, strict=True)] == [False] + [True] * 4
