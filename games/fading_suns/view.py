"""What one seat, or a spectator, knows of the table."""

from msgspec import Struct
from msgspec.structs import replace

from engine.events import EVERYONE, Audience
from games.fading_suns.state import NARRATOR, Aid, Call, Campaign, Character, CharacterSheet, Prices, circle, hears
from games.fading_suns.tables import Tables, tables_of


class CharacterView(Struct, frozen=True):
    name: str
    player: str | None
    sheet: CharacterSheet | None  # None while the narrator keeps it closed
    known_to: Audience  # as far as this seat can tell
    open: bool
    calls: list[Call]
    aids: list[Aid]
    fighting: bool = False
    acted: list[Audience] = []


class TableView(Struct, frozen=True):
    seat: str | None
    players: tuple[str, ...]
    prices: Prices
    scene: int
    characters: list[CharacterView]  # by name, so that the order does not tell when each was made
    scene_title: str = ""
    posted: tuple[str, ...] = ()
    round: int = 0
    departed: tuple[str, ...] = ()
    house_rules: str = ""

    @property
    def tables(self) -> Tables:
        return tables_of(self.house_rules)

    @property
    def owing(self) -> list[CharacterView]:
        """Those of whom a roll is called for."""
        return [one for one in self.characters if one.calls]

    @property
    def yet_to_act(self) -> list[CharacterView]:
        return [one for one in self.characters if one.fighting and not one.acted]

    @property
    def yet_to_post(self) -> list[str]:
        return [seat for seat in self.players if seat not in self.posted]

    def character_of(self, seat: str | None) -> CharacterView | None:
        return next((one for one in self.characters if one.player and one.player == seat), None)


def view_of(campaign: Campaign, seat: str | None) -> TableView:
    known = sorted((one for one in campaign.characters if hears(seat, one.known_to)), key=lambda one: one.name)
    characters = [_character_view(character, seat) for character in known]
    return TableView(
        seat,
        tuple(campaign.players),
        campaign.prices,
        campaign.scene,
        characters,
        campaign.scene_title,
        tuple(campaign.posted),
        campaign.round,
        tuple(campaign.departed),
        campaign.house_rules,
    )


def _character_view(character: Character, seat: str | None) -> CharacterView:
    whole_truth = seat == NARRATOR or character.known_to == EVERYONE
    return CharacterView(
        character.name,
        character.player,
        _copy(character.sheet) if hears(seat, character.readers) else None,
        character.known_to if whole_truth or seat is None else circle(seat),
        character.open,
        [call for call in character.calls if hears(seat, call.to)],
        [aid for aid in character.aids if hears(seat, aid.to)],
        character.fighting,
        [audience for audience in character.acted if hears(seat, audience)],
    )


def as_campaign(view: TableView) -> Campaign:
    """A throwaway campaign of just what the view holds, on which a mail can be tried out."""
    characters = [
        Character(
            one.name,
            one.player,
            _copy(one.sheet) if one.sheet else CharacterSheet(),
            one.known_to,
            one.open,
            list(one.calls),
            list(one.aids),
            fighting=one.fighting,
            acted=list(one.acted),
        )
        for one in view.characters
    ]
    return Campaign(
        view.prices,
        list(view.players),
        characters,
        view.scene,
        scene_title=view.scene_title,
        posted=list(view.posted),
        round=view.round,
        departed=list(view.departed),
        house_rules=view.house_rules,
    )


def _copy(sheet: CharacterSheet) -> CharacterSheet:
    return replace(sheet, traits=dict(sheet.traits), weapons=dict(sheet.weapons))
