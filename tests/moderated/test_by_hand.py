"""A GM who writes each turn's result."""

import json
import re

import pytest

from tests.support.moderated import ARMY, AUSTRIA, NAVY, close, exported, gm_writes, opened, picture
from tests.support.world import GM, attachment, html_of, reply, text_of, words_of

RESULT = """/all
# Tanks in the square
The radio is **silent**.
![the square](map.png)

/to army
You hold the armoury.
/attach key.pdf
/label Day two"""
FILES = {"map.png": picture(), "key.pdf": b"%PDF secret"}


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def settle(world, files, name="folder"):
    world.cli(f"turn import coup {write(exported(world, name), files)} --yes")
    return world.exchange()


def test_at_the_deadline_the_gm_gets_the_sheets_and_is_reminded_while_no_player_is(coup):
    coup.write("Take the radio", ARMY)
    coup.write("/pass", NAVY)
    sheets = words_of(coup.to_deadline("coup").one(GM))
    assert "Take the radio" in sheets
    assert "No orders came from Austria-Hungary" in sheets
    for days in (2, 4):
        assert [mail["X-PBEM-Kind"] for mail in coup.wait(days=days).to(GM)] == ["reminder"]
    assert [mail for mail in coup.all[-2:] if GM not in mail["To"]] == []
    gm_writes(coup, "/all\nDone\n/release")
    assert [seat["missed"] for seat in coup.show("coup")["seats"]] == [0, 0, 1]
    assert (coup.deadline("coup") - coup.now).total_seconds() > 86400


def test_a_reply_is_previewed_and_goes_out_only_on_its_release(coup):
    close(coup)
    (preview,) = gm_writes(coup, RESULT, FILES)
    assert "you hold the armoury" in words_of(preview).lower().partition("for army alone")[2]
    reports = coup.exchange(reply(preview, "/release")).kind("report")
    army, navy = reports.one(ARMY), reports.one(NAVY)
    assert "<strong>silent</strong>" in html_of(navy)
    assert (attachment(navy, "map.png"), attachment(army, "key.pdf")) == tuple(FILES.values())
    assert re.search(r'<img[^>]+src="cid:', html_of(navy))
    assert "armoury" in text_of(army)
    assert not re.search("armoury|key.pdf", "".join(part.get_filename("") for part in navy.walk()) + html_of(navy))
    assert (coup.show("coup")["status"], coup.show("coup")["label"]) == ("running", "Day two")


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("/to Nvay", "did you mean Navy"),
        ("/to Austria", "did you mean Austria-Hungary"),
        ("/to", "There is no seat"),
        ("/too Navy", "is none of /all"),
        ("/Navy", "is none of /all"),
        ("to Navy:", "looks like the start"),
        ("\\to Navy", "looks like the start"),
        ("## For Navy", "looks like the start"),
        ("/all Navy", "There is no seat"),
        ("Navy:", "starts no part"),
        ("**Navy**", "starts no part"),
    ],
)
def test_a_slip_in_a_heading_sends_nothing(coup, heading, cause):
    close(coup)
    (answer,) = gm_writes(coup, f"/all\nNews\n{heading}\nYou are the traitor\n/release")
    assert cause in words_of(answer)


def test_a_file_with_no_reader_sends_nothing(coup):
    close(coup)
    (answer,) = gm_writes(coup, "/all\nNews\n/release", FILES)
    assert "No part says who gets map.png" in words_of(answer)


def test_a_reply_to_an_earlier_turns_sheets_is_refused(coup):
    old = coup.latest(GM, "alert")
    close(coup)
    (answer,) = coup.exchange(reply(old, "/all\nNews\n/release"))
    assert "That is for turn 0" in words_of(answer)


def test_a_player_cannot_write_the_result(coup):
    close(coup)
    coup.write("/results 1\n/all\nI win\n/winners Army\n/release", ARMY)
    assert (coup.show("coup")["status"], coup.show("coup")["turn"]) == ("closed", 1)


def test_markdown_has_no_raw_html_and_fetches_no_picture(coup):
    close(coup)
    text = "<script>x()</script> ![spy](https://spy.example/a.png) [go](javascript:x())"
    html = html_of(gm_writes(coup, f"/all\n{text}\n/release").one(NAVY))
    assert "&lt;script&gt;" in html
    assert not re.search(r'<script|src="http|href="javascript', html)


def test_the_folder_carries_state_and_names_who_is_out_and_who_is_asked(coup):
    close(coup)
    coming = json.dumps({"out": ["navy"], "waiting": ["Army"]})
    files = {"results/all.txt": "a  *b*  c", "results/Navy.md": "Sunk", "results/next.json": coming, "state/x/y": "1"}
    reports = settle(coup, files)
    assert "a  *b*  c" in html_of(reports.one(ARMY))
    assert "out of the game" in words_of(reports.one(NAVY))
    assert [seat["awaited"] for seat in coup.show("coup")["seats"]] == [True, False, False]
    close(coup)
    assert (exported(coup, "next") / "state/x/y").read_text() == "1"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"results/Nvay.md": "x"}, "did you mean Navy"),
        ({"results/Nvay/map.png": "x"}, "did you mean Navy"),
        ({"results/map.png": "x"}, "has no reader"),
        ({"results/all.md": "x", "results/all.txt": "x"}, "two texts"),
        ({"results/all.md": "x", "results/next.json": '{"winner": "Army"}'}, "unknown field `winner`"),
        ({"results/all.md": "x", "results/next.json": '{"winners": ["Arm"]}'}, "did you mean Army"),
        ({"results/all.md": "x", "turn.json": '{"game": "coup", "turn": 0}'}, "is for turn 0"),
        ({}, "The result is empty"),
    ],
)
def test_a_faulty_folder_is_refused_with_its_cause(coup, files, cause):
    close(coup)
    assert cause in coup.refuses(f"turn import coup {write(exported(coup), files)} --yes")
    assert coup.exchange() == []


def test_a_win_ends_the_game_and_counts_and_its_record_replays_with_the_rolls(coup):
    close(coup)
    rolled = words_of(gm_writes(coup, "/roll 3d6 for the siege\n/shuffle north, south, east").one(GM))
    assert re.search(r"\d+ \([1-6], [1-6], [1-6]\)", rolled)
    reports = gm_writes(coup, "/all\nIt is over.\n/to Navy\nA secret\n/winners Army\n/release").kind("report")
    assert "Army wins" in words_of(reports.one(AUSTRIA))
    assert not [mail for mail in reports if b"A secret" in mail.as_bytes() and NAVY not in mail["To"]]
    assert coup.json("standings")[0]["wins"] == 1
    coup.cli(f"game export coup {coup.folder / 'record.json'}")
    assert "as given" in coup.cli(f"verify {coup.folder / 'record.json'}")
    assert "roll 3d6 for the siege" in (coup.folder / "record.json").read_text()


def test_a_rollback_brings_back_the_sheets_and_the_state_before(coup):
    close(coup)
    settle(coup, {"results/all.md": "One", "state/n": "1"}, "1")
    coup.write("Second orders", ARMY)
    close(coup)
    settle(coup, {"results/all.md": "Two", "state/n": "2"}, "2")
    coup.cli("turn rollback coup --yes")
    close(coup)
    again = exported(coup)
    assert ((again / "state/n").read_text(), (again / "orders/Army.txt").read_text()) == ("1", "Second orders\n")


def test_seats_may_be_numbers_and_the_rulebook_is_the_gms(world):
    (world.folder / "rules.md").write_text("# Junta\nThe *first* to the palace wins.")
    world.start(f"--rulebook {world.folder / 'rules.md'}", "coup", {"3": ARMY, "12": NAVY}, "moderated")
    assert "Yours" in text_of(gm_writes(world, "/to 12\nYours\n/release").one(NAVY))
    assert "to the palace wins" in words_of(world.write("/rules", ARMY))


@pytest.mark.parametrize("name", ["all", "a/b", ".."])
def test_a_seat_cannot_have_a_name_that_the_folder_would_misread(world, name):
    assert name in world.refuses(f"game new coup --ruleset moderated --player {name}={ARMY}")


def test_the_sheets_go_to_the_gm_who_has_no_seat(world):
    world.config.write_text(world.config.read_text().replace(f'"{GM}"', f'["{GM}", "{ARMY}"]'))
    world.reopen()
    opened(world)
    assert [mail["To"] for mail in close(world).kind("alert")] == [GM]


@pytest.mark.parametrize("slip", ["the end. /to navy", "@navy psst", "(private to navy) psst", "Dear Navy,"])
def test_words_that_speak_to_another_seat_get_a_preview(coup, slip):
    close(coup)
    sent = gm_writes(coup, f"/to Army\nYours\n{slip}\nSECRET\n/release")
    assert "Nothing has been sent" in words_of(sent.one(GM)) and not sent.kind("report")


def test_what_is_left_of_a_rolled_back_result_never_goes_out_unseen(coup):
    close(coup)
    gm_writes(coup, "/all\nOne\n/to Navy\nWrong\n/out Navy\n/release")
    coup.cli("turn rollback coup --yes")
    assert "rolled back is your draft" in words_of(close(coup).one(GM))
    sent = gm_writes(coup, "/all\nTwo\n/release")
    assert "Out of the game: Navy" in words_of(sent.one(GM)) and not sent.kind("report")
    report = gm_writes(coup, "/all\nTwo\n/to Navy\n/out none\n/release").one(NAVY)
    assert "Wrong" not in text_of(report) and not coup.seat("Navy", "coup")["out"]


@pytest.mark.parametrize("text", ["SET ALIAS bo@work.example", "press to navy\nlets gang up"])
def test_a_command_that_lacks_its_slash_is_pointed_out(coup, text):
    assert "but has no slash" in words_of(coup.write(text, ARMY))
    assert "no slash" not in words_of(coup.write("WAIT\nMOVE north", ARMY))
