"""One mail as it is carried out: who writes, who is listening, and whom the names mean."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.dice import Dice
from engine.english import NUMBER_WORDS
from engine.events import EVERYONE, Audience, Event
from engine.forms import OrderError
from engine.names import Names, either
from games.fading_suns.state import NARRATOR, Campaign, Character, circle, covers, hears
from games.fading_suns.tables import Tables

_NARRATOR_TITLES = ("gm", "dm", "gamemaster", "game master", "dungeon master", "referee", "storyteller")
_POSSESSIVE = re.compile(r"^(?:my|his|her|their|our|an?|that) ", re.IGNORECASE)


class Mendable(OrderError):
    """A fault that has one plain correction: some words in place of others."""

    def __init__(self, message: str, typed: str, meant: str, misspelt: bool = True) -> None:
        super().__init__(message)
        self.typed, self.meant, self.misspelt = typed, meant, misspelt


def look_up(text: str, names: Names, noun: str, remedy: str = "") -> str:
    """The one name that the text means. The remedy is for when nothing is even near."""
    text = text if names.matches(text) else _POSSESSIVE.sub("", text)
    if found := names.find(text):
        return found
    near = names.matches(text) or names.suggest(text)
    if len(near) == 1:
        raise Mendable(names.explain(text, noun), text, near[0])
    if near:
        raise OrderError(names.explain(text, noun))
    choices = f"Choose {either(names.names)}." if names.names else ""
    raise OrderError(" ".join(filter(None, [f'There is no {noun} "{text}".', choices, remedy])))


def two_names(text: str, first: Names, second: Names) -> tuple[str, str] | None:
    """The two names that the text holds, with or without a word or mark between them, if it reads just one way."""
    cuts = re.finditer(r" and | with | ?[/&] ?| ", text, re.IGNORECASE)
    pairs = {(first.find(text[: cut.start()]), second.find(text[cut.end() :])) for cut in cuts}
    whole = [(one, other) for one, other in pairs if one and other]
    return whole[0] if len(whole) == 1 else None


def same_name(text: str, names: Iterable[str]) -> str | None:
    return next((name for name in names if name.lower() == text.lower()), None)


@dataclass
class Post:
    campaign: Campaign
    seat: str
    dice: Dice
    audience: Audience = EVERYONE
    events: list[Event] = field(default_factory=list)
    subject: Character | None = None  # the last one that this mail's /npc named
    rolls: int = 0
    ooc: bool = False  # the prose is out of character

    @property
    def tables(self) -> Tables:
        return self.campaign.tables

    @property
    def narrating(self) -> bool:
        return self.seat == NARRATOR

    @property
    def cast(self) -> dict[str, Character]:
        """The characters that the writer has heard of."""
        return {one.name: one for one in self.campaign.characters if hears(self.seat, one.known_to)}

    @property
    def character_names(self) -> Names:
        cast = self.cast
        return Names(sorted(cast), {one.player: name for name, one in cast.items() if one.player})

    def narrator_only(self, deed: str) -> None:
        if not self.narrating:
            raise OrderError(f"Only the narrator may {deed}.")

    def find(self, text: str, remedy: str = "") -> Character:
        """By its name, or its player's."""
        names, own = self.character_names, self.campaign.character_of(self.seat)
        if own and text.lower() in ("me", "myself") and not names.is_whole(text):
            return own
        return self.cast[look_up(text, names, "character", remedy)]

    def find_seat(self, text: str, remedy: str = "") -> str:
        """By its name, or its character's."""
        seats = Names(
            [NARRATOR, *self.campaign.players], {name: one.player for name, one in self.cast.items() if one.player}
        )
        # Before any short form: "GM" must not reach the player of Gorgool Mann.
        if text.lower().removeprefix("the ") in _NARRATOR_TITLES and not seats.is_whole(text):
            return NARRATOR
        # Nor may a reply to Ann, who has left, reach Anna.
        if gone := same_name(text, self.campaign.departed):
            raise Mendable(f"{gone} has left the table.", text, NARRATOR, misspelt=False)
        return look_up(text, seats, "seat", remedy)

    def find_before_number(self, text: str, number: int, by: str | None) -> Character:
        """In "/wound Guard 2" the number may be the end of a name, and then nothing is guessed."""
        for word in () if by else (str(number), *(word for word, n in NUMBER_WORDS.items() if n == number)):
            for name in self.character_names.matches(f"{text} {word}"):
                if word in re.findall(r"\w+", name.lower()) and word not in text.lower().split():
                    ways = f'"{name} by 3" or "{text} by {number}"'
                    raise OrderError(f'{name} is a character. Put "by" before the points, as in {ways}.')
        return self.find(text)

    def actor(self, text: str | None, deed: str) -> Character:
        """Whom a command is for."""
        if text is not None:
            character = self.find(text, '"For" names a character; a remark goes after a semicolon.')
            if character.player != self.seat:
                self.narrator_only(f"{deed} another's character")
            return character
        own = self.subject if self.narrating else self.campaign.character_of(self.seat)
        if own is not None:
            return own
        if self.narrating:
            raise OrderError('Say whom this is for: end the line with "for" and a character\'s name.')
        raise OrderError('You have no character yet. Put "/character" and a name on a line above this one.')

    def must_reach(self, audience: Audience, reason: str) -> None:
        """Nothing written in private may change what an outsider sees."""
        if not covers(self.audience, audience):
            raise OrderError(f'{reason}, so this cannot be whispered or secret. Put it below a line "/table".')

    def last_event(self, audience: Audience) -> Event | None:
        """The latest of this mail's that all of the audience sees."""
        return next((event for event in reversed(self.events) if covers(event.to, audience)), None)

    def mention(self, character: Character, audience: Audience) -> str:
        """Its name, which the audience knows from now on."""
        known = character.known_to
        character.known_to = EVERYONE if EVERYONE in (known, audience) else circle(*known, *audience)
        return character.name

    def number_roll(self, audience: Audience) -> int:
        self.rolls += 1
        if self.rolls > (most := self.tables.limits.rolls):
            raise OrderError(f"A mail may hold {most} rolls. Send the rest in another.")
        series = " ".join(audience)
        self.campaign.rolls[series] = self.campaign.rolls.get(series, 0) + 1
        return self.campaign.rolls[series]
