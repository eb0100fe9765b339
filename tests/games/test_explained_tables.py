import pytest
from msgspec import inspect

from engine.explained_tables import explained, meanings
from pbem.rulesets import load_ruleset
from tests.games.test_every_ruleset import OURS


def keys_of(kind):
    """Of a table, or of its rows."""
    if isinstance(kind, inspect.StructType):
        return {field.encode_name for field in kind.fields}
    inner = [getattr(kind, name) for name in ("type", "item_type", "value_type") if hasattr(kind, name)]
    return set().union(*map(keys_of, [*inner, *getattr(kind, "types", ())]))


@pytest.mark.parametrize("name", OURS)
def test_every_key_is_explained_and_the_print_is_house_rules_that_change_nothing(name):
    ruleset = load_ruleset(name)
    sections, text = meanings(ruleset.tables), explained(ruleset.tables)
    for table in inspect.type_info(type(ruleset.tables)).fields:
        section = sections[table.name]
        told = sections[section.get("like", table.name)].keys() - {"about"}
        assert section["about"] and told - {"name", "aliases"} == keys_of(table.type) - {"name", "aliases"}
        assert all(f"#   {key}: " in text for key in told)
    assert ruleset.for_game(ruleset.options({"house_rules": text})).tables == ruleset.tables
