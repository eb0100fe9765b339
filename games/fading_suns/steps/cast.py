"""Characters come, change their names, and go."""

from copy import deepcopy
from itertools import count

from msgspec.structs import replace

from engine.events import EVERYONE
from engine.forms import OrderError
from games.fading_suns.actions import MakeNpc, NameCharacter, Remove, Rename, Reveal
from games.fading_suns.events import Introduced, Removed, Renamed, Revealed
from games.fading_suns.post import Post, same_name
from games.fading_suns.state import NARRATOR, Character, CharacterSheet, covers
from games.fading_suns.steps.sheets import record


def name_character(post: Post, action: NameCharacter) -> None:
    if post.narrating:
        raise OrderError('The narrator makes characters with "/npc", and renames them with "/rename".')
    post.must_reach(EVERYONE, "A player's sheet is open to the whole table")
    name = action.persona.name
    if character := post.campaign.character_of(post.seat):
        _give_name(post, character, name)
    else:
        _claim(post, name, None)
        character = Character(name, post.seat, CharacterSheet(), EVERYONE, open=True)
        post.campaign.characters.append(character)
        post.events.append(Introduced(EVERYONE, post.seat, name, post.seat))
    _describe(post, character, action)


def rename(post: Post, action: Rename) -> None:
    post.narrator_only('use this. Rename your own character with "/character"')
    character = post.find(action.character)
    _give_name(post, character, action.persona.name)
    _describe(post, character, action)


def make_npc(post: Post, action: MakeNpc) -> None:
    post.narrator_only('make a non-player character. Make your own with "/character"')
    name, cast = action.persona.name, post.cast
    if (known := same_name(name, cast)) and cast[known].player is None:
        character = cast[known]
    else:
        if sum(one.player is None for one in cast.values()) >= (most := post.tables.limits.cast):
            raise OrderError(f'You keep {most} characters already. Make room with "/remove".')
        _claim(post, name, None)
        character = Character(name, None, CharacterSheet(), post.audience, open=False)
        post.campaign.characters.append(character)
    if known is None or not covers(character.known_to, post.audience):
        post.events.append(Introduced(post.audience, post.seat, post.mention(character, post.audience), None))
    post.subject = character
    _describe(post, character, action)


def reveal(post: Post, action: Reveal) -> None:
    post.narrator_only("reveal a sheet")
    post.must_reach(EVERYONE, "A revealed sheet is open to the whole table")
    character = post.find(action.character)
    character.open = True
    post.events.append(Revealed(EVERYONE, post.seat, post.mention(character, EVERYONE), deepcopy(character.sheet)))


def remove(post: Post, action: Remove) -> None:
    post.narrator_only("remove a character")
    character = post.find(action.character)
    post.must_reach(character.known_to, f"Others know of {character.name}")
    post.campaign.characters.remove(character)
    if post.subject is character:
        post.subject = None
    post.events.append(Removed(character.known_to, post.seat, character.name))


def _give_name(post: Post, character: Character, name: str) -> None:
    if name != character.name:
        post.must_reach(character.known_to, f"Others know {character.name} by name")
        _claim(post, name, character)
        _change_name(post, character, name, post.seat)


def _claim(post: Post, name: str, character: Character | None) -> None:
    """Make sure that the name will mean this character alone."""
    own_seat = character.player if character else None if post.narrating else post.seat
    seats = [seat for seat in (NARRATOR, *post.campaign.players) if seat != own_seat]
    if taken := same_name(name, [*seats, *(known for known, one in post.cast.items() if one is not character)]):
        raise OrderError(f"The name {taken} is taken at this table. Choose another, or add to it.")
    # Refusing a name that the writer has never heard would betray its bearer, so the bearer gives way.
    characters = post.campaign.characters
    for other in characters:
        if other is not character and same_name(name, [other.name]):
            spares = (f"{other.name} {n}" for n in count(2))
            spare = next(spare for spare in spares if not same_name(spare, (one.name for one in characters)))
            _change_name(post, other, spare, NARRATOR)


def _change_name(post: Post, character: Character, name: str, by: str) -> None:
    was, character.name = character.name, name
    for other in post.campaign.characters:
        other.aids = [replace(aid, helper=name) if aid.helper == was else aid for aid in other.aids]
    post.events.append(Renamed(character.known_to, by, name, was))


def _describe(post: Post, character: Character, action: NameCharacter | MakeNpc | Rename) -> None:
    if description := "; ".join(filter(None, [action.persona.description, action.remark])):
        record(post, character).description = character.sheet.description = description
