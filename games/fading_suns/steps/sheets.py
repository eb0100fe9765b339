"""Writing on a character's sheet."""

from rapidfuzz.distance import OSA

from engine.forms import OrderError
from engine.names import Names, names_of
from games.fading_suns.actions import Drop, SetDefence, SetTraits, SetWeapons
from games.fading_suns.events import Change, SheetChanged
from games.fading_suns.post import Mendable, Post, look_up, same_name
from games.fading_suns.state import Character, CharacterSheet, Kind, Trait
from games.fading_suns.tables import Tables


def record(post: Post, character: Character, *changes: Change) -> SheetChanged:
    """Tell the sheet's readers. A run of changes to one sheet is one event."""
    post.must_reach(character.readers, f"The sheet of {character.name} is open to the whole table")
    event = post.last_event(character.readers)
    if not (isinstance(event, SheetChanged) and event.character == character.name):
        event = SheetChanged(character.readers, post.seat, character.name, [])
        post.events.append(event)
    event.changes += changes
    if character.player:
        event.spent = character.sheet.cost(post.campaign.prices)
        event.budget = character.sheet.budget(post.campaign.prices)
    return event


def set_traits(post: Post, action: SetTraits) -> None:
    character = post.actor(action.character, "change")
    sheet = character.sheet
    for entry in action.traits:
        name = _trait_name(post.tables, sheet, action.kind, entry.name)
        old = sheet.traits[name].level if name in sheet.traits else None
        if old is None:
            _check_room(post, sheet)
        elif entry.number < old:
            _check_not_in_play(post, character, f"lower {name}")
        sheet.traits[name] = Trait(action.kind, entry.number)
        record(post, character, Change(action.kind, name, old, entry.number))


def set_weapons(post: Post, action: SetWeapons) -> None:
    character = post.actor(action.character, "change")
    weapons = character.sheet.weapons
    for entry in action.weapons:
        name = same_name(entry.name, [*weapons, *post.tables.weapons]) or entry.name
        if name not in weapons:
            _check_room(post, character.sheet)
        record(post, character, Change("weapon", name, weapons.get(name), entry.number))
        weapons[name] = entry.number


def set_defence(post: Post, action: SetDefence) -> None:
    character = post.actor(action.character, "change")
    old: int | None = getattr(character.sheet, action.kind)
    if action.kind == "vitality" and old not in (None, action.n):
        _check_not_in_play(post, character, "change Vitality")
    setattr(character.sheet, action.kind, action.n)
    record(post, character, Change(action.kind, "", old or None, action.n))


def drop(post: Post, action: Drop) -> None:
    character = post.actor(action.character, "change")
    sheet = character.sheet
    name = look_up(action.name, Names([*sheet.traits, *sheet.weapons]), "trait or weapon")
    if name in sheet.weapons:
        record(post, character, Change("weapon", name, sheet.weapons.pop(name), None))
    else:
        _check_not_in_play(post, character, f"drop {name}")
        trait = sheet.traits.pop(name)
        record(post, character, Change(trait.kind, name, trait.level, None))


def _trait_name(tables: Tables, sheet: CharacterSheet, kind: Kind, text: str) -> str:
    """The sheet's or the rules' spelling, if either has the trait; any other name makes a new one."""
    name = same_name(text, [*sheet.traits, *tables.characteristics])
    if name is None and kind == "characteristic":
        name = names_of(tables.characteristics).find(text)
        for usual in () if name else tables.characteristics:
            if OSA.distance(text.lower(), usual.lower()) <= (1 if len(usual) < 8 else 2):
                raise Mendable(f'There is no characteristic "{text}". Did you mean {usual}?', text, usual)
    if name is None:
        return text
    real = sheet.traits[name].kind if name in sheet.traits else "characteristic"
    if real != kind:
        raise OrderError(f'{name} is a {real}. Set it with "/{real}s".')
    return name


def _check_room(post: Post, sheet: CharacterSheet) -> None:
    if len(sheet.traits) + len(sheet.weapons) >= (most := post.tables.limits.entries):
        raise OrderError(f'A sheet holds {most} traits and weapons. Make room with "/drop".')


def _check_not_in_play(post: Post, character: Character, deed: str) -> None:
    """Ruling: otherwise the same points could be moved to whatever is rolled next."""
    if character.sheet.in_play and not post.narrating:
        raise OrderError(f"{character.name} has rolled already, so only the narrator may {deed} now.")
