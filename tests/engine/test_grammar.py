import pytest

from engine.forms import Form
from engine.grammar import Grammar
from engine.lines import read_lines
from engine.names import Names
from engine.patterns import Pattern
from engine.slots import Name, Number, OneOf

UNITS = Names(
    ["House Troops", "Psychic Veterans", "Psychic Natives", "Mercenaries", "Sword and Shield"],
    {"Hirelings": "Mercenaries"},
)
SLOTS = {"n": Number(1, 99), "unit": Name("unit", UNITS), "world": Name("world", Names(["Mox", "Éden"]))}
SLOTS["noble"] = Name("noble", lambda view: view)
SLOTS["item"] = OneOf(SLOTS["noble"], Pattern("[<n>] <unit>", dict, SLOTS, {"n": 1}))
GRAMMAR = Grammar(
    [
        Form("BUILD|BUY [<n>] <unit> AT <world>", dict, "", "", {"n": 1}),
        Form("MOVE <items:item>... TO <world>", dict, "", ""),
        Form("NUKES <posture:SAFE|FREE> [AT <world>]", dict, "", ""),
        Form("[NOBLE] <noble> REST", dict, "", ""),
    ],
    SLOTS,
    {"attack": "Move there."},
)


def parse(text):
    return GRAMMAR.parse(("Mara",), read_lines(text))


@pytest.mark.parametrize(
    ("typed", "spelt"),
    [
        ("buy house troop at mox.", "BUILD 1 House Troops AT Mox"),
        ("12) Build: two hirelings AT eden ; cheap", "BUILD 2 Mercenaries AT Éden"),
        ("- “BUILD 3x the mercenary AT Mox”", "BUILD 3 Mercenaries AT Mox"),
        ("ＢＵＩＬＤ ２ veterans at\u200b\u00a0Mox", "BUILD 2 Psychic Veterans AT Mox"),
        ("move 2 merc, sword and shield, and mara to mox", "MOVE 2 Mercenaries, 1 Sword and Shield, Mara TO Mox"),
        ("move psychic nat and mara to mox", "MOVE 1 Psychic Natives, Mara TO Mox"),
        ("🚀 nukes free 👍🏽", "NUKES FREE"),
        ("mara rest", "NOBLE Mara REST"),
    ],
)
def test_lines_that_mean_the_same_are_spelt_the_same(typed, spelt):
    assert [order.text for order in parse(typed).orders] == [spelt]


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("build 0 troops at mox", "from 1 to 99"),
        ("build -1 troops at mox", "from 1 to 99"),
        (f"build {'9' * 400} troops at mox", "from 1 to 99"),
        ("build Psyhcic Veterans at mox", "Did you mean Psychic Veterans?"),
        ("build psy at mox", "could be Psychic Veterans or Psychic Natives"),
        ("build ho at mox", 'no unit "ho"'),
        ("build 2 troops", "BUILD [<n>] <unit> AT <world>"),
        ("build troops at mox?", "drop the question mark"),
        ("move 2 merc mara to mox", 'comma after "2 merc"'),
        ("move merc, to mox", "MOVE 1 Mercenaries TO Mox"),
        ("nukes fre", "NUKES FREE"),
        ("biuld troops at mox", "Did you mean BUILD?"),
        ("attack mox", "Move there."),
        ("mara sleep", "[NOBLE] <noble> REST"),
        ("build " + "x" * 2000, "1000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_line_gets_its_remedy(typed, remedy):
    parsed = parse(typed)
    assert parsed.orders == []
    assert remedy in parsed.problems[0].message


def test_an_order_in_a_trailing_comment_is_an_error():
    parsed = parse("nukes free; mara rest\n; nukes safe")
    assert [order.text for order in parsed.orders] == ["NUKES FREE"]
    assert [problem.text for problem in parsed.problems] == ["mara rest"]


def test_the_rest_is_chat():
    assert [line.number for line in parse("Love, Ann\n\nMore soon\nMara").chat] == [1, 3, 4]
