"""Running a scene: who is awaited, nudges and rounds."""

import msgspec
import pytest

from games.fading_suns import RULESET
from games.fading_suns.events import Nudged
from tests.games.fading_suns.table import soiree
from tests.games.fading_suns.test_secrets import READERS, readers


def yet_to_act(table, seat=None):
    return [one.name.split()[0] for one in table.view(seat).yet_to_act]


def fight():
    table = soiree()
    table.post("Narrator", "/round everyone, Estaban")
    return table


def test_status_shows_who_owes_a_roll_and_who_has_not_posted():
    table = soiree()
    table.post("Narrator", "/scene Dawn\n/call Felix for Wits -2")
    table.post("Gorgool", "Gorgool yawns.")
    table.post("Ana", "/ooc Back soon\n/whisper GM\nI hide.")
    for seat in READERS:
        status = table.words("status.j2", seat)
        assert "Felix Decados owes a roll of Wits at -2. - Felix and Ana have not posted in this scene." in status
    table.post("Felix", "/roll")
    assert "No roll is owed. - Ana has not posted" in table.words("status.j2", "Narrator")


def test_a_secret_call_is_owed_and_reminded_but_shown_to_no_outsider():
    table = soiree()
    before = [table.words("status.j2", seat) for seat in READERS]
    assert RULESET.owing(table.state) == []
    table.post("Narrator", "/whisper Felix\n/call Felix for Wits ; the poison")
    same = [table.words("status.j2", seat) == status for seat, status in zip(READERS, before, strict=True)]
    assert same == [False, False, True, True, True]
    assert RULESET.owing(table.state) == ["Felix"]
    assert "You owe a roll of Wits (the poison), called for in private" in table.words("reminder.j2", "Felix")
    assert table.words("reminder.j2", "Gorgool") == ""


def test_a_whispers_mail_says_how_to_answer_an_open_call():
    table = soiree()
    table.post("Narrator", "/call Felix for Wits\n/whisper Felix\nPsst.")
    public, whisper = table.mailings("Felix")
    assert "/table" not in table.words("form.j2", "Felix", public)
    assert "; /table ; /roll" in table.words("form.j2", "Felix", whisper)
    assert table.roll("Felix", f"{whisper.reply_starts}\nI see.\n/table\n/roll").to == ("*",)


def test_a_private_call_is_spelt_out_in_its_own_mail_alone():
    table = soiree()
    table.post("Narrator", "Dusk.\n/whisper Felix\n/call Felix for Wits ; the poison")
    forms = [table.words("form.j2", "Felix", one) for one in table.mailings("Felix")]
    assert [("You owe a roll" in form, "poison" in form) for form in forms] == [(True, False), (True, True)]


def test_a_nudge_goes_to_each_awaited_seat_alone_and_a_reply_is_a_post():
    table = soiree()
    table.post("Narrator", "/whisper Felix\n/call Felix for Wits")
    table.post("Narrator", "/nudge ; still there?")
    assert readers(table, "waiting for you. A reply to this mail is a post to the whole table.") == ["Felix", "Ana"]
    assert readers(table, "(still there?)") == ["Narrator", "Felix", "Ana"]
    assert not table.seen_by("Gorgool")
    assert "Felix" not in table.text("Ana")
    assert [one.reply_starts for seat in ("Felix", "Narrator") for one in table.mailings(seat)] == ["", ""]
    table.post("Felix", "/roll")
    table.post("Ana", "Here.")
    assert "No player owes" in table.refusal("Narrator", "/nudge")
    table.post("Narrator", "/nudge Decados")
    assert table.one(Nudged).seat == "Felix"


@pytest.mark.parametrize("first", ["/attack Estaban", "/aid Gorgool with Wits", "/roll Wits", "/done"])
@pytest.mark.parametrize("second", ["/attack Estaban", "/secret roll Wits", "/done"])
def test_each_character_acts_once_in_a_round(first, second):
    table = fight()
    assert "acts once in round 1" in table.refusal("Felix", f"{first}\n{second}")
    table.post("Felix", first)
    assert "Round 1. Yet to act: Estaban de Aragon and Gorgool." in table.text("Ana")
    assert "acts once in round 1" in table.refusal("Felix", second)
    table.post("Narrator", "/round")
    assert yet_to_act(table) == ["Estaban", "Felix", "Gorgool"]
    assert table.post("Felix", second)


def test_prose_dice_and_reactions_cost_no_action():
    table = fight()
    table.post("Narrator", "/call Felix for Wits\n/roll Dexterity for Estaban\n/secret roll Wits for Felix")
    table.post("Felix", "Felix ducks.\n/roll\n/roll d6")
    assert yet_to_act(table, "Narrator") == ["Estaban", "Felix", "Gorgool"]


def test_the_narrators_characters_act_once_too_and_the_round_waits_for_the_narrator():
    table = fight()
    table.post("Narrator", "/attack Felix for Estaban\n/done for Felix\n/done for Gorgool")
    assert "Round 1. Everyone has acted." in table.words("status.j2", "Ana")
    assert 'Open the next with "/round"' in table.refusal("Narrator", "/attack Felix for Estaban")


def test_a_secret_action_counts_but_the_table_does_not_see_it():
    table = fight()
    before = table.view("Gorgool")
    table.post("Felix", "/secret attack Estaban")
    assert table.view("Gorgool") == before
    assert "Felix" not in yet_to_act(table, "Narrator")
    assert "acts once" in table.refusal("Felix", "/attack Estaban")
    table.post("Felix", "/done")
    assert "Felix" not in yet_to_act(table)


def test_an_action_that_its_player_never_saw_does_not_stop_them():
    table = fight()
    table.post("Narrator", "/secret attack Estaban for Felix")
    assert table.post("Felix", "/attack Estaban")


def test_whoever_is_attacked_joins_the_fight_and_an_unseen_character_is_never_listed():
    table = soiree()
    table.post("Narrator", "/round\n/secret\n/npc Sniper\n/done")
    assert yet_to_act(table) == ["Felix", "Gorgool"]
    table.post("Felix", "/attack Estaban")
    table.post("Narrator", "/round")
    assert "Round 2 begins, for Estaban de Aragon, Felix Decados and Gorgool." in table.text(None)


@pytest.mark.parametrize("end", ["/endcombat", "/end the fight", "/scene Dawn"])
def test_after_the_fight_attacks_are_not_counted(end):
    table = fight()
    table.post("Felix", "/attack Estaban")
    table.post("Narrator", end)
    assert table.post("Felix", "/attack Estaban\n" * 3)
    assert "Round" not in table.text("Felix")
    assert "No round of combat is open" in table.refusal("Felix", "/done")


def test_only_the_narrator_ends_a_fight_and_not_in_secret():
    assert "Only the narrator" in fight().refusal("Felix", "/endcombat")
    assert "cannot be whispered" in fight().refusal("Narrator", "/secret endcombat")


def test_a_player_may_leave_in_mid_round():
    table = fight()
    table.post("Felix", "/whisper Gorgool\n/roll Wits")
    RULESET.leave(table.state, "Gorgool")
    table.post("Narrator", "/done for Gorgool")
    assert yet_to_act(table, "Felix") == ["Estaban"]


def test_a_campaign_from_before_rounds_and_titles_carries_on():
    table = soiree()
    table.post("Narrator", "/scene Dawn")
    stored = msgspec.to_builtins(table.state)
    stored = {key: stored[key] for key in ("prices", "players", "characters", "scene", "rolls")}
    for character in stored["characters"]:
        del character["fighting"], character["acted"]
    table.state = RULESET.load(msgspec.json.encode(stored), 1)
    table.post("Felix", "Felix wakes.")
    assert table.words("subject.j2", "Ana") == "Scene 1 - Felix Decados"
    assert "Gorgool and Ana have not posted lately" in table.words("status.j2", "Ana")


def test_the_webs_sheet_is_ones_own_or_the_narrators_cast():
    table = soiree()
    assert "Melee 7" in table.words("sheet.j2", "Felix")
    assert "Gorgool" not in table.words("sheet.j2", "Felix")
    assert "no character yet" in table.words("sheet.j2", "Ana")
    assert ["Dexterity 7" in table.words("sheet.j2", seat) for seat in ("Narrator", None)] == [True, False]
