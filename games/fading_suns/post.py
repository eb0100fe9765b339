"""One mail as it is carried out: who writes, who is listening, and whom the names mean."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.dice import Dice
from engine.events import EVERYONE, Audience, Event
from engine.grammar import OrderError
from engine.names import Names, either
from games.fading_suns.state import NARRATOR, Campaign, Character, circle, covers, hears
from games.fading_suns.tables import LIMITS


def look_up(text: str, names: Names, noun: str, remedy: str = "") -> str:
    """The one name that the text means. The remedy is for when nothing is even near."""
    if found := names.find(text):
        return found
    if names.matches(text) or names.suggest(text):
        raise OrderError(names.explain(text, noun))
    choices = f"Choose {either(names.names)}." if names.names else ""
    raise OrderError(" ".join(filter(None, [f'There is no {noun} "{text}".', choices, remedy])))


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

    @property
    def narrating(self) -> bool:
        return self.seat == NARRATOR

    @property
    def cast(self) -> dict[str, Character]:
        """The characters that the writer has heard of."""
        return {one.name: one for one in self.campaign.characters if hears(self.seat, one.known_to)}

    def narrator_only(self, deed: str) -> None:
        if not self.narrating:
            raise OrderError(f"Only the narrator may {deed}.")

    def find(self, text: str, remedy: str = "") -> Character:
        """By its name, or its player's."""
        cast = self.cast
        seats = {one.player: name for name, one in cast.items() if one.player}
        return cast[look_up(text, Names(sorted(cast), seats), "character", remedy)]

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
        if self.rolls > LIMITS.rolls:
            raise OrderError(f"A mail may hold {LIMITS.rolls} rolls. Send the rest in another.")
        series = " ".join(audience)
        self.campaign.rolls[series] = self.campaign.rolls.get(series, 0) + 1
        return self.campaign.rolls[series]
