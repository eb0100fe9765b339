"""Who sits at the table."""

from engine.events import EVERYONE, Event
from engine.ruleset import RuleError
from games.fading_suns.events import Joined, Left
from games.fading_suns.post import same_name
from games.fading_suns.state import NARRATOR, Campaign
from games.fading_suns.tables import Limits

LONGEST_SEAT = 40


def check_players(players: list[str], limits: Limits) -> None:
    if len(players) > limits.players:
        raise RuleError(f"A table seats {limits.players} players and a narrator. One must leave before another joins.")
    for place, seat in enumerate(players):
        if not seat.isalnum() or len(seat) > LONGEST_SEAT:
            raise RuleError(f'"{seat}" cannot be a seat. Choose one word of up to {LONGEST_SEAT} letters and digits.')
        if taken := same_name(seat, [NARRATOR, *players[:place]]):
            raise RuleError(f"The seat {taken} is taken. Choose another word.")


def join(campaign: Campaign, seat: str) -> list[Event]:
    """A seat that was left takes up its old character. The narrator's is never gone, and only changes hands."""
    if seat != NARRATOR:
        check_players([*campaign.players, seat], campaign.tables.limits)
        campaign.players.append(seat)
        campaign.departed = [other for other in campaign.departed if other.lower() != seat.lower()]
    for character in campaign.characters:
        if character.left_by == seat:
            character.player, character.left_by = seat, None
    return [Joined(EVERYONE, seat)]


def leave(campaign: Campaign, seat: str) -> list[Event]:
    """The character passes to the narrator. The narrator's own seat stays as it is, for a successor."""
    if seat == NARRATOR:
        return [Left(EVERYONE, seat, None)]
    if seat not in campaign.players:
        raise RuleError(f"There is no seat {seat} at this table.")
    campaign.players.remove(seat)
    campaign.departed.append(seat)
    campaign.posted = [other for other in campaign.posted if other != seat]
    own = campaign.character_of(seat)
    if own:
        own.player, own.left_by, own.calls = None, seat, []
    # Whoever takes the same seat name later must not inherit its secrets.
    for character in campaign.characters:
        character.known_to = tuple(other for other in character.known_to if other != seat)
        character.calls = [call for call in character.calls if seat not in call.to]
        character.aids = [aid for aid in character.aids if seat not in aid.to]
        character.acted = [tuple(other for other in seen if other != seat) for seen in character.acted]
    campaign.rolls = {series: n for series, n in campaign.rolls.items() if seat not in series.split()}
    return [Left(EVERYONE, seat, own.name if own else None)]
