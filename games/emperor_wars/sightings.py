"""What each House remembers of its rivals' hands. It learns only from what it is told, so a memory can be stale."""

from games.emperor_wars.events import Battle, CardPlayed, CardsDrawn, CardStolen, HandSeen, TechLearned
from games.emperor_wars.round import Round
from games.emperor_wars.state import Sighting
from games.emperor_wars.tables import DIPLOMACY, TREACHERY


def note_passed(now: Round, card: str, giver: str, taker: str) -> None:
    now.state.secrets[giver].seen[card] = Sighting(taker, now.realm.turn)
    now.state.secrets[taker].seen.pop(card, None)


def note_sightings(now: Round) -> None:
    secrets = now.state.secrets
    for event in now.events:
        shown: list[str] = []
        match event:
            case HandSeen(to=(spy,)):
                elsewhere = {card: seen for card, seen in secrets[spy].seen.items() if seen.house != event.house}
                secrets[spy].seen = elsewhere | dict.fromkeys(event.cards, Sighting(event.house, now.realm.turn))
            case CardStolen():
                note_passed(now, event.card, event.victim, event.thief)
            case CardsDrawn(to=(house,)):
                for card in event.cards:
                    secrets[house].seen.pop(card, None)
            case CardPlayed():
                shown = [event.card, DIPLOMACY] if event.negated_by else [event.card]
            case TechLearned():
                shown = [event.tech]
            case Battle() if event.attacker.treachery or event.treachery_negated_by:
                shown = [TREACHERY, DIPLOMACY] if event.treachery_negated_by else [TREACHERY]
        for card in shown:
            for own in secrets.values():
                own.seen.pop(card, None)
