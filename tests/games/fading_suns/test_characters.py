import pytest

from engine.ruleset import RuleError
from games.fading_suns import RULESET
from tests.games.fading_suns.table import Table, soiree

PSYCHIC = "/character Ana Li Halan\n/characteristics Wits 6, Psi 4\n/skills Lore (jumproads) 5\n/powers Mind Sight 3\n"


def test_point_buy_prices_each_kind_of_trait():
    table = Table()
    table.post("Ana", PSYCHIC)
    assert "Points: 41 of 120 spent, 79 left" in table.text("Felix")


def test_a_new_character_can_roll_a_power_in_the_same_mail():
    assert Table().roll("Ana", PSYCHIC + "/roll Psi + Mind Sight").result.goal == 7


def test_a_sheet_over_budget_says_by_how_much():
    assert "Ana Li Halan is 6 points over budget" in Table(budget=35).refusal("Ana", PSYCHIC)
    assert Table(budget=41).post("Ana", PSYCHIC)


def test_the_budget_binds_a_mail_as_a_whole():
    table = Table(budget=41)
    table.post("Ana", PSYCHIC)
    table.post("Ana", "/skills Shoot 6\n/drop Mind Sight")
    assert "1 point over" in table.refusal("Ana", "/skills Shoot 7")


def test_the_narrator_sets_the_budget_and_the_costs():
    table = Table()
    table.post("Narrator", "/budget 20\n/cost characteristics 1\n/cost skills 2\n/cost powers 5")
    assert "15 points over" in table.refusal("Ana", PSYCHIC)


def test_the_narrator_may_change_any_sheet_beyond_the_budget_and_award_points():
    table = Table(budget=41)
    table.post("Ana", PSYCHIC)
    table.post("Narrator", "/characteristics Psi 6 for Ana")
    table.post("Ana", "/skills Lore (jumproads) 4")
    assert "6 points over" in table.refusal("Ana", "/skills Shoot 1")
    table.post("Narrator", "/award Ana 6")
    table.post("Ana", "/skills Shoot 1")
    assert "47 of 47 spent" in table.text(None)


def test_points_cannot_be_moved_once_the_character_has_rolled():
    table = soiree()
    table.roll("Felix", "/roll Wits")
    for text in ("/skills Melee 1", "/drop Observe", "/vitality 99"):
        assert "has rolled already" in table.refusal("Felix", text)
    table.post("Felix", "/skills Melee 8\n/drop rapier")
    table.post("Narrator", "/skills Melee 2 for Felix")
    assert "Melee 2 (was 8)" in table.text("Felix")


def test_traits_outside_1_to_10_are_accepted_with_a_note():
    table = Table()
    table.post("Narrator", "/npc Vorox guard\n/characteristics Strength 14, Wits 0, Dexterity 10")
    assert "Strength and Wits are outside the human range" in table.text("Narrator")


def test_specialities_are_skills_of_their_own():
    table = soiree()
    table.post("Gorgool", "/skills perform(drum) 2, PERFORM (LUTE): 8")
    assert table.sheet("Gorgool").levels("skill") == {"Perform (lute)": 8, "Perform (drum)": 2}
    assert "could be Perform (lute) or Perform (drum)" in table.refusal("Gorgool", "/roll Wits + Perform")


def test_characteristics_may_be_shortened_or_new():
    table = Table()
    table.post("Ana", "/character Ana, who sings for her supper; badly\n/stats dex 4, Perception 5")
    assert table.sheet("Ana").levels("characteristic") == {"Dexterity": 4, "Perception": 5}
    assert table.sheet("Ana").description == "who sings for her supper; badly"


@pytest.mark.parametrize(
    ("seat", "text", "why"),
    [
        ("Felix", "/characteristics Dexterty 6", "Did you mean Dexterity?"),
        ("Felix", "/skills Strength 9", "Strength is a characteristic"),
        ("Felix", "/powers Melee 9", "Melee is a skill"),
        ("Felix", "/skills Shoot -5", "from 0 to 30"),
        ("Felix", "/skills Shoot 3 Charm 2", 'Put a comma after "Shoot 3"'),
        ("Felix", "/skills Shoot 3 for Gorgool", "Only the narrator may change another's character"),
        ("Felix", "/character gorgool", "is taken"),
        ("Felix", "/character Ana", "is taken"),
        ("Felix", "/character Felix Decados", "changes nothing"),
        ("Ana", "/skills Shoot 3", "no character yet"),
        ("Narrator", "/npc Felix Decados", "is taken"),
        ("Narrator", "/character Baron", "/npc"),
        ("Narrator", "/award Estaban 3", "no budget"),
    ],
)
def test_faulty_sheets(seat, text, why):
    assert why in soiree().refusal(seat, text)


@pytest.mark.parametrize(
    "example", [form.example for form in RULESET.grammar.reference if form.help.startswith("narrator:")]
)
def test_the_narrators_commands_are_the_narrators_alone(example):
    table = soiree()
    table.post("Narrator", "/call Felix for Wits")
    assert "Only the narrator" in table.refusal("Felix", f"/{example}")
    assert table.post("Narrator", f"/{example}")


def test_a_removed_characters_player_may_make_another():
    table = soiree()
    table.post("Narrator", "/remove Felix")
    table.post("Felix", "/character Brother Ode")
    assert table.view("Felix").character_of("Felix").sheet.traits == {}


def test_sheets_and_the_cast_cannot_grow_without_end():
    table = soiree()
    table.post("Narrator", "\n".join(f"/npc Guard {n}" for n in range(59)))
    assert "60 characters already" in table.refusal("Narrator", "/npc One more")
    skills = [f"{a}{b} 0" for a in "ABCDEFG" for b in "abcdefgh"]
    table.post("Felix", "/skills " + ", ".join(skills[:55]))
    assert "holds 60" in table.refusal("Felix", "/skills " + skills[55])


def test_a_late_player_is_taught_and_can_play():
    table = soiree()
    table.state, table.events = RULESET.join(table.state, "Ode7")
    assert "How to play" in table.text("Ode7")
    assert "How to play" not in table.text("Felix")
    assert "Ode7" in table.waiting.seats
    assert table.roll("Ode7", PSYCHIC + "/roll Wits").character == "Ana Li Halan"


@pytest.mark.parametrize(("seat", "why"), [("felix", "taken"), ("narrator", "taken"), ("two words", "one word")])
def test_a_seat_is_one_free_word(seat, why):
    with pytest.raises(RuleError, match=why):
        RULESET.join(soiree().state, seat)


def test_a_table_seats_a_narrator_and_eight_players():
    with pytest.raises(RuleError, match="8 players"):
        RULESET.join(Table(["Narrator", *"ABCDEFGH"]).state, "I")
    with pytest.raises(RuleError, match="needs a seat named Narrator"):
        Table(["Felix"])


def test_the_narrators_seat_changes_hands_with_its_secrets():
    table = soiree()
    before = table.view("Narrator")
    table.state, table.events = RULESET.leave(table.state, "Narrator")
    assert "The GM can give that seat" in table.text("Felix")
    table.state, table.events = RULESET.join(table.state, "Narrator")
    assert "You are the narrator" in table.text("Narrator")
    assert table.view("Narrator") == before


def test_a_leavers_character_passes_to_the_narrator_and_its_secrets_to_no_one():
    table = soiree()
    table.post("Narrator", "/whisper Felix\n/npc Informer\n/call Felix for Wits\n/roll d6")
    table.state, table.events = RULESET.leave(table.state, "Felix")
    assert "The narrator now keeps Felix Decados" in table.text(None)
    assert table.roll("Narrator", "/roll Wits for Felix").result.goal == 5
    assert "no seat at this table" in table.refusal("Felix", "I am back.")
    RULESET.join(table.state, "Felix")
    assert table.roll("Felix", "/roll Wits").character == "Felix Decados"
    assert "Informer" not in table.names("Felix")
    assert table.post("Felix", "/secret roll d6")[0].number == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"name":"Gorgool"', '"name":"felix decados"'),
        ('"player":"Gorgool"', '"player":"Felix"'),
        ('"player":"Gorgool"', '"player":"Nobody"'),
        ('"open":true', '"open":false'),
        ('"known_to":["*"],"open":false', '"known_to":["Felix"],"open":false'),
        ('"rapier":5', '"rapier":5000'),
        ('"level":7', '"level":-1'),
        ('"vitality":9', '"vitality":0'),
        ('"skill":1,', ""),
        ('"scene":0', '"scene":-1'),
    ],
)
def test_a_gms_faulty_edit_is_refused(old, new):
    edited = RULESET.load(RULESET.dump(soiree().state).decode().replace(old, new))
    with pytest.raises(RuleError):
        RULESET.validate(edited)
